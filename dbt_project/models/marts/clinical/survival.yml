version: 2

models:
  - name: survival
    description: >-
      One row per study, patient and endpoint that has a usable time and status. The rest are counted in
      data_issues.
    config:
      meta: {order_by: [study_id, patient_id, endpoint]}
    data_tests:
      - key: {name: survival_key, arguments: {columns: [study_id, patient_id, endpoint]}}
      - holds:
          name: survival_is_usable
          arguments:
            condition: coalesce(months >= 0 and event is not null, false)
    columns:
      - name: study_id
        description: The study, by its source's own ID.
      - name: patient_id
        description: The patient's ID in that study.
      - name: endpoint
        description: OS, PFS, DFS and so on.
      - name: months
        description: Months from the time origin to the event or to censoring.
      - name: event
        description: True for an event, false if censored.
      - name: time_origin
        description: What the time counts from, such as treatment_start or diagnosis; else unspecified.
