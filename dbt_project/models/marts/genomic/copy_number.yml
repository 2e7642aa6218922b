version: 2

models:
  - name: copy_number
    description: >-
      One row per study, sample and gene whose discrete copy number is not neutral. The samples that were
      profiled are in profiled_samples.
    config:
      meta: {order_by: [study_id, gene, sample_id]}
    data_tests:
      - key: {name: copy_number_key, arguments: {columns: [study_id, gene, sample_id]}}
    columns:
      - name: study_id
        description: The study, by its source's own ID.
      - name: sample_id
        description: The sample's ID in that study.
      - name: gene
        description: The gene's current symbol.
      - name: value
        description: "-2 (deep deletion), -1.5, -1, 1 or 2 (amplification); null if it is unknown."
