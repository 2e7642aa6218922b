version: 2

models:
  - name: tumor_features
    description: >-
      One row per candidate, which is a rare, passing, coding call of a tumor. A feature that its files lack
      is null.
    config:
      meta: {order_by: [study_id, sample_id, record, allele]}
    data_tests:
      - key: {name: tumor_features_key, arguments: {columns: [study_id, sample_id, record, allele]}}
    columns:
      - name: study_id
        description: The study, by its source's own ID.
      - name: sample_id
        description: The sample's ID in that study.
      - name: patient_id
        description: The patient's ID in that study.
      - name: record
        description: The record's place in the VCF, counted from 1.
      - name: allele
        description: Which of its ALT alleles, counted from 1.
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
      - name: gene
        description: The symbol in the VCF's annotation.
      - name: protein_change
        description: Such as G12C, without p.
      - name: reference_reads
        description: Tumor reads with the reference.
      - name: alternate_reads
        description: Tumor reads with the variant.
      - name: depth
        description: Tumor reads with any of the record's alleles.
      - name: consequence
        description: >-
          missense, nonsense, inframe, frameshift, splice_site, start_lost, stop_lost, other, or unknown if
          the annotation's term is not understood.
      - name: population_frequency
        description: The largest in any database; 0 if it is in none.
      - name: cosmic_count
        description: How often COSMIC has it.
      - name: segment
        description: The number of the sample's copy-number segment that holds it.
      - name: log2_ratio
        description: That segment's.
      - name: copy_number
        description: That segment's, where CNVkit has called one.
      - name: normal_copies
        description: 2, or 1 on X and Y in a man.
      - name: copy_state
        description: loss, neutral or gain, by those two.
      - name: is_indel
        description: Whether the alleles differ in length.
      - name: vaf
        description: The variant's share of the tumor's reads.
      - name: major_allele_fraction
        description: The share of reads with the commonest allele.
      - name: n_candidates
        description: The sample's missense, nonsense, in-frame and frameshift candidates.
      - name: trinucleotide
        description: The base and its neighbours, on the strand where it is C or T; none unless it is an SNV.
      - name: substitution
        description: Such as C>T, on that strand; none unless it is an SNV.
      - name: snp_vaf_counts
        description: >-
          How many informative SNPs of the same local copy number have a VAF in each of 20 bins of 0.05.
      - name: is_somatic
        description: The truth, from the matched normal; null without one. Never a feature.
      - name: purecn_probability
        description: >-
          PureCN's probability that it is somatic, where the sheet names its output. Never a feature.
