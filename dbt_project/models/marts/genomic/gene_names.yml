version: 2

models:
  - name: gene_names
    description: >-
      One row per name and gene that it can mean: every symbol of a study or a reference, and former and
      everyday names.
    config:
      meta: {order_by: [name, gene]}
    columns:
      - name: name
        description: A symbol, or another name such as LKB1.
      - name: gene
        description: The gene's current symbol. Equal to `name` if that is a symbol itself.
