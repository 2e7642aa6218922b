version: 2

models:
  - name: int_study_rules
    description: One row per rule in force, from oncohort.toml, else the seed, else the source.
  - name: int_clinical
    description: One row per clinical value, with the ways of writing "no value" moved to `missing_as`.
  - name: int_clinical_readings
    description: One row per study, column and distinct value, with the number that it holds.
  - name: int_column_names
    description: One row per study and column, with its name apart from any note, and the codes that it explains.
  - name: int_field_candidates
    description: One row per study, field and column whose name fits the field.
    data_tests:
      - key: {name: int_field_candidates_key, arguments: {columns: [study_id, field, attribute]}}
  - name: int_date_readings
    description: One row per study and distinct value that should be a date, with its day.
  - name: int_field_texts
    description: One row per candidate column and distinct value, after the study's pattern and the header's codes.
  - name: int_drug_readings
    description: One row per study and distinct text that should name drugs, with whether one is a checkpoint inhibitor.
  - name: int_field_meanings
    description: One row per candidate column and distinct value, with the setting, drug or term that it matches.
  - name: int_field_readings
    description: One row per candidate column and distinct value, with what it means as that field.
  - name: int_field_sources
    description: One row per study and field, with the column that was chosen for it, and whether it is withheld.
  - name: int_field_values
    description: One row per understood value in the column that was chosen for a field.
  - name: int_sample_fields
    description: One row per study and sample, with its harmonised fields.
  - name: int_patient_values
    description: One row per study, patient and field.
  - name: int_patient_fields
    description: One row per study and patient, with the harmonised fields as columns.
  - name: int_derived_fields
    description: One row per study and patient, with the fields that are worked out from others.
  - name: int_cancer_codes
    description: One row per study and patient, with the OncoTree code that is given or follows from the cancer type.
  - name: int_implied_cancer_types
    description: One row per study that names its cancer only among its histologies.
  - name: int_studies
    description: One row per study, with its cancer type and whether it is of immunotherapy.
  - name: int_endpoint_parts
    description: One row per study, patient and endpoint, with the time, status and days that are given for it.
  - name: int_endpoint_layouts
    description: One row per study and endpoint, with whether it comes from a time or from days, and which day is its first.
  - name: int_endpoints
    description: One row per study, patient and endpoint, with the reason if it cannot be used.
  - name: int_checked_endpoints
    description: One row per study, patient and usable endpoint, after it is checked against the patient's death.
  - name: int_survival
    description: One row per study, patient and usable endpoint, with its time origin.
  - name: int_ici_outcomes
    description: One row per treated patient, with benefit both as given and from PFS.
  - name: int_gene_symbols
    description: One row per outdated symbol, with the current one, or with its `rivals` if it is ambiguous.
    data_tests:
      - key: {name: int_gene_symbols_key, arguments: {columns: [source_gene]}}
  - name: int_gene_ids
    description: One row per Entrez or Ensembl ID that the gene reference knows.
  - name: int_panel_genes
    description: One row per study, panel and gene.
  - name: int_sample_assays
    description: One row per study and sample, with how it was sequenced and whether it is the index sample.
  - name: int_lone_samples
    description: One row per patient with a single sample, which a genomic file may name by the patient's ID.
  - name: int_sample_names
    description: One row per name that a genomic file uses, with the sample that it stands for.
  - name: int_filter_verdicts
    description: One row per study and FILTER that its MAF has, with whether it passes.
  - name: int_variant_classes
    description: One row per study and class that its calls have, with whether it changes a protein.
  - name: int_mutations
    description: One row per call that a study reports, and per somatic call of a tumor.
  - name: int_expression_features
    description: One row per row of an expression matrix and gene that it names.
  - name: int_tumor_variants
    description: One row per tumor, record and ALT allele, with the reason if it is no candidate.
  - name: int_tumor_samples
    description: One row per tumor, with how many of its alleles pass each filter.
  - name: int_tumor_segments
    description: One row per tumor and copy-number segment, without overlaps.
  - name: int_tumor_snps
    description: One row per tumor and informative SNP, with its segment.
  - name: int_snp_histograms
    description: One row per tumor and segment, with the VAFs of the SNPs in it and in similar segments.
  - name: int_tumor_labels
    description: One row per tumor and allele that passes the filters, with its label and PureCN's call.
  - name: int_normal_panel
    description: One row per variant that the normals of at least two patients carry.
  - name: int_tumor_features
    description: One row per tumor and candidate, with its features and label.
  - name: int_tumor_drivers
    description: One row per candidate that the driver rule would count if it were somatic.
  - name: int_tumor_burden
    description: One row per tumor, with its counts of somatic calls and its TMB.
  - name: int_person_keys
    description: One row per study and patient, with the person as far as the ID alone tells.
  - name: int_match_profiles
    description: One row per patient of known age, with the clinical values that can tell who they are.
  - name: int_match_values
    description: >-
      One row per study, field and value of those profiles, with the decimals that the study keeps and how many of
      its patients have that value at 0, 1 and 2 decimals.
  - name: int_match_blocks
    description: >-
      One row per patient and block, which is the few patients who share an age and one rounded value. Only those
      who share a block are compared.
  - name: int_clinical_matches
    description: >-
      One row per pair of records in two studies whose clinical values match, with true ages or with the control's
      shifted ones.
  - name: int_suspected_duplicates
    description: One row per pair of records in two studies that may be of one person.
  - name: int_persons
    description: One row per study and patient, after declared and suspected links.
  - name: int_clinical_issues
    description: One row per finding about columns and values.
  - name: int_record_issues
    description: One row per finding about treatments and cancer codes.
  - name: int_outcome_issues
    description: One row per finding about an endpoint or a benefit that is left out.
  - name: int_conflict_issues
    description: One row per finding about columns that contradict each other.
  - name: int_call_issues
    description: One row per finding about calls, and about the samples that they are missing from.
  - name: int_genomic_issues
    description: One row per finding about calls, panels and matrices.
  - name: int_person_issues
    description: One row per finding about who is who.
  - name: int_privacy_issues
    description: One row per column that is named for birth dates, record numbers or names.
  - name: int_tumor_issues
    description: One row per finding about tumors' files, labels and scores.
