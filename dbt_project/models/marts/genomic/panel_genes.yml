version: 2

models:
  - name: panel_genes
    description: One row per study, gene panel and gene.
    config:
      meta: {order_by: [study_id, panel_id, gene]}
    data_tests:
      - key: {name: panel_genes_key, arguments: {columns: [study_id, panel_id, gene]}}
    columns:
      - name: study_id
        description: The study, by its source's own ID.
      - name: panel_id
        description: The gene panel, in upper case.
      - name: gene
        description: The gene's current symbol.
