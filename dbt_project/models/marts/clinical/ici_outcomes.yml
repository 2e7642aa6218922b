version: 2

models:
  - name: ici_outcomes
    description: One row per study and patient who had an immune checkpoint inhibitor.
    config:
      meta: {order_by: [study_id, patient_id]}
    data_tests:
      - key: {name: ici_outcomes_key, arguments: {columns: [study_id, patient_id]}}
    columns:
      - name: study_id
        description: The study, by its source's own ID.
      - name: patient_id
        description: The patient's ID in that study.
      - name: durable_benefit
        description: >-
          As the study gives it for this patient, else PFS over 6 months. Null if unknown or censored earlier.
      - name: benefit_source
        description: study or pfs.
      - name: objective_response
        description: Complete or partial response; null if unknown.
      - name: best_response
        description: CR, PR, SD or PD.
      - name: regimen
        description: monotherapy or combination.
      - name: line_of_therapy
        description: 1 for first-line treatment, and so on.
      - name: line_bound
        description: "<, <=, > or >= where the source gives only a bound for line_of_therapy."
