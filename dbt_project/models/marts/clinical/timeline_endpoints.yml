version: 2

models:
  - name: timeline_endpoints
    description: One row per patient and endpoint of survival that can be placed on the patient's timeline.
    config:
      meta: {order_by: [study_id, patient_id, endpoint]}
    data_tests:
      - key: {name: timeline_endpoints_key, arguments: {columns: [study_id, patient_id, endpoint]}}
    columns:
      - name: study_id
        description: The study, by its source's own ID.
      - name: patient_id
        description: The patient's ID in that study.
      - name: endpoint
        description: Such as OS or PFS.
      - name: start_day
        description: The day on which the endpoint's own clock starts, as timeline and treatments count days.
      - name: end_day
        description: The day of the event, or of the censoring.
      - name: event
        description: True for an event, and false if censored.
      - name: placed_by
        description: >-
          dates; treatment, for an endpoint that starts with a known line; or day_zero, where the endpoint and
          the timeline are taken to count from the same day.
