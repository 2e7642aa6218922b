version: 2

models:
  - name: normal_panel
    description: One row per variant in the normals of two or more patients, from all tumor studies.
    columns:
      - name: genome_build
        description: GRCh37 or GRCh38; null if the VCF does not say.
      - name: chromosome
        description: 1 to 22, X, Y or the VCF's name, without chr.
      - name: start_position
        description: The first base that differs, counted from 1; for an insertion, the base before it.
      - name: reference_allele
        description: The reference bases, or - for an insertion.
      - name: alternate_allele
        description: The variant's bases, or - for a deletion.
      - name: n_patients
        description: Patients whose normal carries it.
      - name: only_patients
        description: Who they are, if there are only two. For those two the variant is not on the panel.
