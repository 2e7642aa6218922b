version: 2

models:
  - name: genes
    description: One row per gene that a call or panel names, and per commonly mutated gene.
    config:
      meta: {order_by: [gene]}
    data_tests:
      - key: {name: genes_key, arguments: {columns: [gene]}}
    columns:
      - name: gene
        description: The gene's current symbol.
