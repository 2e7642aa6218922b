version: 2

models:
  - name: gene_sets
    description: One row per pathway or gene set, and gene.
    config:
      meta: {order_by: [collection, gene_set, gene]}
    columns:
      - name: collection
        description: pathways, or the name of a GMT file without its ending.
      - name: gene_set
        description: Such as RTK-RAS or HALLMARK_HYPOXIA.
      - name: gene
        description: The gene's current symbol.
