version: 2

models:
  - name: suspected_duplicates
    description: >-
      One row per pair of patients in two studies who have the same sex and age, and either three identical
      calls or two of which one is in at most five persons.
    config:
      meta: {order_by: [study_id, patient_id, other_study_id, other_patient_id]}
    data_tests:
      - key: {name: suspected_duplicates_key, arguments: {columns: [study_id, patient_id, other_study_id, other_patient_id]}}
    columns:
      - name: study_id
        description: The study, by its source's own ID.
      - name: patient_id
        description: The patient's ID in that study.
      - name: other_study_id
        description: The other study.
      - name: other_patient_id
        description: The patient's ID in the other study.
      - name: n_identical_calls
        description: Protein changes that both have.
