version: 2

models:
  - name: study_overlaps
    description: >-
      One row per ordered pair of loaded studies that are declared to share patients under other IDs.
    config:
      meta: {order_by: [study_id, other_study_id]}
    data_tests:
      - key: {name: study_overlaps_key, arguments: {columns: [study_id, other_study_id]}}
    columns:
      - name: study_id
        description: The study, by its source's own ID.
      - name: other_study_id
        description: The other study.
