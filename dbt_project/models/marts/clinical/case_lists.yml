version: 2

models:
  - name: case_lists
    description: One row per study, list of samples and member.
    config:
      meta: {order_by: [study_id, list_id, sample_id]}
    columns:
      - name: study_id
        description: The study, by its source's own ID.
      - name: list_id
        description: Such as sequenced or cna. A list named file:... holds the samples that a data file names.
      - name: name
        description: The list's display name.
      - name: sample_id
        description: The sample's ID in that study.
