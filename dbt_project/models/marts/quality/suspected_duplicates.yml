version: 2

models:
  - name: suspected_duplicates
    description: >-
      One row per pair of patients in two studies who may be one person. Either they have the same sex and age,
      and three identical calls or two of which one is in at most five persons; or their clinical values agree
      more than chance explains.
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
      - name: evidence
        description: calls, clinical values, or calls and clinical values.
      - name: weight_bits
        description: >-
          The base-2 logarithm of how much likelier their clinical values are for one person than for two. Null if
          only calls raised the suspicion.
