version: 2

sources:
  - name: landing
    tables:
      - name: tumor_samples
        description: One row per tumor in a sheet. `truth_source` is `call_set`, `normal_column` or null.
        columns:
          - name: study_id
          - name: sample_id
          - name: patient_id
          - name: tumor_column
          - name: genome_build
          - name: truth_source
          - name: megabases
          - name: purity
          - name: split
          - name: sex
      - name: tumor_variants
        description: >-
          One row per ALT of each record of a tumor's VCF, with alleles as a MAF spells them. An annotation
          that the file lacks is null; one that it has, but not for this allele, is 0 or `none`.
        columns:
          - name: study_id
          - name: sample_id
          - name: record
          - name: allele
          - name: chromosome
          - name: start_position
          - name: reference_allele
          - name: alternate_allele
          - name: filters
          - name: depth
          - name: reference_reads
          - name: alternate_reads
          - name: major_reads
          - name: gene
          - name: consequence
          - name: protein_change
          - name: population_frequency
          - name: cosmic_count
          - name: is_in_dbsnp
          - name: context
          - name: is_on_target
          - name: normal_depth
          - name: normal_alternate_reads
          - name: somatic_status
      - name: tumor_segments
        description: One row per copy-number segment of a tumor, counted from 1.
        columns:
          - name: study_id
          - name: sample_id
          - name: chromosome
          - name: start_position
          - name: end_position
          - name: n_markers
          - name: log2_ratio
          - name: copy_number
      - name: tumor_sites
        description: >-
          One row per variant in a file beside a tumor. By `role`, it is a matched-normal call (`truth`, with
          its status as the value), an allele of the `normal`, or a call of `purecn` with its probability.
        columns:
          - name: study_id
          - name: sample_id
          - name: role
          - name: chromosome
          - name: start_position
          - name: reference_allele
          - name: alternate_allele
          - name: value

  - name: models
    schema: models
    tables:
      - name: somatic
        description: One row per row of `tumor_features`, written by the somatic model before the marts are built.
        columns:
          - {name: study_id, data_type: varchar}
          - {name: sample_id, data_type: varchar}
          - {name: record, data_type: integer}
          - {name: allele, data_type: integer}
          - {name: probability, data_type: double}
          - {name: is_predicted_somatic, data_type: boolean}
          - {name: scheme, data_type: varchar}
          - {name: log_likelihood_ratio, data_type: double}
          - {name: likelihood_probability, data_type: double}
          - {name: purity, data_type: double}
          - {name: ploidy, data_type: double}
          - {name: is_nearly_pure, data_type: boolean}
          - {name: model_version, data_type: integer}
          - {name: is_starter_model, data_type: boolean}
          - {name: threshold, data_type: double}
          - {name: verdict, data_type: varchar}
          - {name: share_in_tmb, data_type: double}
          - {name: driver_reason, data_type: varchar}
          - {name: starter_probability, data_type: double}
          - {name: tumor_evidence, data_type: double}
          - {name: read_evidence, data_type: double}
          - {name: database_evidence, data_type: double}
          - {name: annotation_evidence, data_type: double}
          - {name: hotspot_evidence, data_type: double}
