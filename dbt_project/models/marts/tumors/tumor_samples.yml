version: 2

models:
  - name: tumor_samples
    description: One row per tumor of a sheet, with what each filter leaves of its calls, and its TMB.
    config:
      meta: {order_by: [study_id, sample_id]}
    data_tests:
      - key: {name: tumor_samples_key, arguments: {columns: [study_id, sample_id]}}
    columns:
      - name: study_id
        description: The study, by its source's own ID.
      - name: sample_id
        description: The sample's ID in that study.
      - name: patient_id
        description: The patient's ID in that study.
      - name: tumor_column
        description: The VCF's column that was read as the tumor.
      - name: genome_build
        description: GRCh37 or GRCh38; null if the VCF does not say.
      - name: truth_source
        description: call_set or normal_column; null for a tumor without a matched normal.
      - name: scheme
        description: >-
          How a labelled sample was kept from the model that scored it: cross_validation or test.
      - name: n_alleles
        description: ALT alleles in the VCF.
      - name: n_with_reads
        description: Of those, the ones that a read of the tumor has.
      - name: n_on_target
        description: Of those, the ones inside the BED file, if there is one.
      - name: n_passing
        description: Of those, the ones that pass the caller's filters.
      - name: n_coding
        description: Of those, the ones that change a protein, or whose consequence is not understood.
      - name: n_rare
        description: Of those, the ones with a population frequency under 0.01.
      - name: n_candidates
        description: Of those, the distinct ones that are not on the panel of normals.
      - name: n_predicted_somatic
        description: Candidates whose probability reaches the model's threshold.
      - name: n_matched_somatic
        description: Candidates that are somatic by the matched normal.
      - name: megabases
        description: The target size that each TMB is divided by.
      - name: naive_tmb_per_mb
        description: Candidates per megabase.
      - name: corrected_tmb_per_mb
        description: >-
          Predicted somatic calls per megabase; from the starter model, the expected number. Null if the VCF has
          no population frequencies, or if the tumor is too pure for the starter model.
      - name: corrected_tmb_lower
        description: The lower end of its approximate 95% interval.
      - name: corrected_tmb_upper
        description: The upper end of that interval.
      - name: matched_tmb_per_mb
        description: Matched-normal somatic calls per megabase.
      - name: median_somatic_vaf
        description: Of those calls.
      - name: purity
        description: The share of tumor cells, as given or estimated.
      - name: is_purity_given
        description: Whether the sheet gave it.
      - name: ploidy
        description: The estimated copy number at a log2 ratio of 0; null without segments.
      - name: is_starter_model
        description: Whether the starter model stood in, for want of labelled tumors.
      - name: n_uncertain
        description: Candidates whose verdict is uncertain, on either side of the threshold.
      - name: n_expected_somatic
        description: The sum of the candidates' probabilities.
