version: 2

models:
  - name: unread_genes
    description: >-
      One row per sample and gene that is not_profiled although the assay covers it, because a call that is
      not understood or too close to tell may be a mutation there, or a file of findings has no result for it.
    config:
      meta: {order_by: [study_id, sample_id, gene]}
    columns:
      - name: study_id
        description: The study, by its source's own ID.
      - name: sample_id
        description: The sample's ID in that study.
      - name: gene
        description: The gene's current symbol.
      - name: reason
        description: The kind of the finding in data_issues that explains it.
