version: 2

models:
  - name: timeline
    description: One row per event in a patient's history.
    config:
      meta: {order_by: [study_id, patient_id, start_day, event_type]}
    columns:
      - name: study_id
        description: The study, by its source's own ID.
      - name: patient_id
        description: The patient's ID in that study.
      - name: event_type
        description: Such as TREATMENT or SPECIMEN.
      - name: start_day
        description: Days from the study's own origin.
      - name: stop_day
        description: The last day, for an event that lasts.
      - name: details
        description: The event's other columns, as a JSON object.
