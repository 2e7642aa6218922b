version: 2

models:
  - name: profiled_samples
    description: >-
      One row per sample and kind of alteration, other than mutations, that it was profiled for. A sample that
      is not here is unknown, and so is a gene that its panel lacks.
    config:
      meta: {order_by: [study_id, kind, sample_id]}
    data_tests:
      - key: {name: profiled_samples_key, arguments: {columns: [study_id, kind, sample_id]}}
    columns:
      - name: study_id
        description: The study, by its source's own ID.
      - name: sample_id
        description: The sample's ID in that study.
      - name: kind
        description: >-
          copy_number, if the sample is in the study's matrix or `cna` list. fusion, if it is in the `sv` list
          or, without one, was sequenced. Neither, if the study has no such data.
      - name: panel_id
        description: The gene panel of this kind, else that of the sample's mutations; null for all genes.
