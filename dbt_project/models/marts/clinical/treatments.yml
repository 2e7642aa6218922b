version: 2

models:
  - name: treatments
    description: One row per patient and line of systemic treatment.
    config:
      meta: {order_by: [study_id, patient_id, start_day, line]}
    columns:
      - name: study_id
        description: The study, by its source's own ID.
      - name: patient_id
        description: The patient's ID in that study.
      - name: line
        description: 1 for the first line, and so on; null where the order is unknown.
      - name: agents
        description: Generic names in alphabetical order, joined by +. An unknown drug keeps the source's words.
      - name: start_day
        description: Days from the patient's day 0, as in timeline.
      - name: stop_day
        description: The day on which the last drug stopped; null unless each has a stop.
      - name: has_checkpoint_inhibitor
        description: Null if no drug is known to be one, and some drug is unknown.
      - name: last_day
        description: The latest start or stop that is recorded for the line.
      - name: is_ongoing
        description: Whether the source says that the treatment goes on.
      - name: stop_reason
        description: In the source's words.
      - name: line_source
        description: study if the source numbers the lines, else rule.
      - name: source_text
        description: The drugs as the source names them.
