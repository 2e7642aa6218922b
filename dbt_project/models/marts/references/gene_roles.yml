version: 2

models:
  - name: gene_roles
    description: One row per cancer gene.
    config:
      meta: {order_by: [gene]}
    columns:
      - name: gene
        description: The gene's current symbol.
      - name: is_oncogene
        description: Whether its gain of function drives cancer.
      - name: is_suppressor
        description: Whether its loss does. A gene can be both.
