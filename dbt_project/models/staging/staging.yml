version: 2

models:
  - name: stg_subjects
    description: One row per study, patient and sample; a row with no sample stands for the patient.
  - name: stg_clinical
    description: One row per clinical value, with the ways of writing "no value" moved to `missing_as`.
  - name: stg_mutations
    description: One row per call, typed.
  - name: stg_copy_number
    description: One row per sample and gene whose copy number is not plainly neutral.
  - name: stg_expression
    description: One row per feature and sample, typed.
  - name: stg_expression_features
    description: One row per row of an expression matrix and gene that it names.
