version: 2

sources:
  - name: landing
    description: What every reader writes, whatever its source. All columns are text.
    tables:
      - name: study
        description: "One row: what the source says of the study."
        columns:
          - name: study_id
          - name: name
          - name: description
          - name: cancer_type
          - name: citation
          - name: pmid
          - name: is_simulated
          - name: licence
          - name: version
      - name: subjects
        description: One row per patient, and one per sample. Of otherwise equal samples the lowest `preference` is the index.
        columns:
          - name: study_id
          - name: patient_id
          - name: sample_id
          - name: preference
      - name: patient_links
        description: One row per sample whose patient the source says is from another study.
        columns:
          - name: study_id
          - name: patient_id
          - name: sample_id
          - name: other_study_id
          - name: other_patient_id
      - name: rules
        description: What holds for every study of a source, in the columns of the `study_rules` seed.
        columns:
          - name: study_id
          - name: rule
          - name: field
          - name: term
          - name: value
      - name: attributes
        description: One row per clinical column, with its display name.
        columns:
          - name: study_id
          - name: attribute
          - name: label
      - name: clinical
        description: One row per clinical value. A patient's value has no sample.
        columns:
          - name: study_id
          - name: patient_id
          - name: sample_id
          - name: attribute
          - name: value
      - name: timeline
        description: One row per event; its other columns are a JSON object.
        columns:
          - name: study_id
          - name: patient_id
          - name: start_day
          - name: stop_day
          - name: event_type
          - name: details
      - name: treatments
        description: >-
          One row per row of a sheet of treatments. It has either dates, as written, or days from the
          patient's own day 0.
        columns:
          - name: study_id
          - name: patient_id
          - name: line
          - name: drugs
          - name: start_date
          - name: stop_date
          - name: start_day
          - name: stop_day
          - name: stop_reason
      - name: profiles
        description: One row per file that was read, by the kind of data that it holds.
        columns:
          - name: study_id
          - name: profile
          - name: description
      - name: sample_lists
        description: One row per list and member; an empty list has one row with no sample.
        columns:
          - name: study_id
          - name: list_id
          - name: name
          - name: sample_id
      - name: panel_matrix
        description: One row per sample and kind of data, with its panel.
        columns:
          - name: study_id
          - name: sample_id
          - name: profile
          - name: panel_id
      - name: panel_genes
        description: One row per panel and gene. Panel IDs are in upper case.
        columns:
          - name: study_id
          - name: panel_id
          - name: gene
      - name: mutations
        description: One row per call.
        columns:
          - name: study_id
          - name: sample_id
          - name: gene
          - name: entrez_id
          - name: genome_build
          - name: chromosome
          - name: start_position
          - name: end_position
          - name: variant_classification
          - name: gene_region
          - name: variant_type
          - name: reference_allele
          - name: tumor_allele_1
          - name: tumor_allele_2
          - name: protein_change
          - name: coding_change
          - name: exon
          - name: sift
          - name: polyphen
          - name: context
          - name: hotspot_flag
          - name: driver_flag
          - name: mutation_status
          - name: filters
          - name: reference_reads
          - name: alternate_reads
          - name: allele_fraction
      - name: unread_genes
        description: One row per sample and gene for which a file of findings has no result that is understood.
        columns:
          - name: study_id
          - name: sample_id
          - name: gene
          - name: reason
      - name: copy_number
        description: One row per sample and gene; neutral calls may be left out.
        columns:
          - name: study_id
          - name: sample_id
          - name: gene
          - name: entrez_id
          - name: value
          - name: driver_flag
      - name: segments
        description: One row per copy-number segment.
        columns:
          - name: study_id
          - name: sample_id
          - name: chromosome
          - name: start_position
          - name: end_position
          - name: n_markers
          - name: log2_ratio
          - name: genome_build
      - name: structural_variants
        description: One row per structural variant.
        columns:
          - name: study_id
          - name: sample_id
          - name: gene_1
          - name: gene_2
          - name: chromosome_1
          - name: position_1
          - name: chromosome_2
          - name: position_2
          - name: variant_class
          - name: frame_effect
          - name: description
          - name: status
          - name: driver_flag
      - name: expression_features
        description: One row per row of a matrix. `gene` holds symbols joined by `///`, or an Entrez or Ensembl ID.
        columns:
          - name: study_id
          - name: feature_id
          - name: platform
          - name: label
          - name: gene
          - name: entrez_id
      - name: expression
        description: One row per feature and sample.
        columns:
          - name: study_id
          - name: feature_id
          - name: sample_id
          - name: value
      - name: expression_scales
        description: One row per matrix, with what was done to its values.
        columns:
          - name: study_id
          - name: platform
          - name: scale
      - name: gene_reference
        description: One row per gene of HGNC. Other symbols are joined by bars or commas.
        columns:
          - name: study_id
          - name: symbol
          - name: previous_symbols
          - name: aliases
          - name: entrez_id
          - name: ensembl_id
      - name: issues
        description: One row per finding of the reader.
        columns:
          - name: study_id
          - name: kind
          - name: detail
          - name: severity
          - name: remedy

  - name: settings
    description: What dbt needs of oncohort.toml. All columns are text.
    tables:
      - name: studies
        description: One row per landed study.
        columns:
          - name: study_id
          - name: source
          - name: checksum
      - name: study_rules
        description: The user's rules, in the columns of the seed of the same name.
        columns:
          - name: study_id
          - name: rule
          - name: field
          - name: term
          - name: value
      - name: person_links
        description: One row per patient in each group that the user declares to be one person.
        columns:
          - name: link_id
          - name: study_id
          - name: patient_id
      - name: options
        description: One row per setting that holds for all studies.
        columns:
          - name: name
          - name: value
