version: 2

models:
  - name: int_study_rules
    description: One row per rule in force, from oncohort.toml, else the seed, else the source.
  - name: int_clinical_readings
    description: One row per study, column and distinct value, with the number that it holds.
  - name: int_field_candidates
    description: One row per study, field and column whose name fits the field.
    data_tests:
      - key: {name: int_field_candidates_key, arguments: {columns: [study_id, field, attribute]}}
  - name: int_date_readings
    description: One row per study and distinct value that should be a date, with its day.
  - name: int_field_readings
    description: One row per candidate column and distinct value, with what it means as that field.
  - name: int_field_values
    description: One row per understood value in the column that was chosen for a field.
  - name: int_sample_fields
    description: One row per study and sample, with its harmonised fields.
  - name: int_patient_values
    description: One row per study, patient and field.
  - name: int_patient_fields
    description: One row per study and patient, with the harmonised fields as columns.
  - name: int_studies
    description: One row per study, with its cancer type and whether it is of immunotherapy.
  - name: int_endpoints
    description: One row per study, patient and endpoint, with the reason if it cannot be used.
  - name: int_ici_outcomes
    description: One row per treated patient, with benefit both as given and from PFS.
  - name: int_gene_symbols
    description: One row per outdated symbol, with the current one, or with its `rivals` if it is ambiguous.
    data_tests:
      - key: {name: int_gene_symbols_key, arguments: {columns: [source_gene]}}
  - name: int_gene_ids
    description: One row per Entrez or Ensembl ID that the gene reference knows.
  - name: int_sample_assays
    description: One row per study and sample, with how it was sequenced and whether it is the index sample.
  - name: int_sample_names
    description: One row per name that a genomic file uses, with the sample that it stands for.
  - name: int_person_keys
    description: One row per study and patient, with the person as far as the ID alone tells.
  - name: int_persons
    description: One row per study and patient, after declared and suspected links.
  - name: int_clinical_issues
    description: Findings about columns and values.
  - name: int_outcome_issues
    description: Findings about endpoints and benefit.
  - name: int_genomic_issues
    description: Findings about calls, panels and matrices.
  - name: int_person_issues
    description: Findings about who is who.
