version: 2

models:
  - name: protein_domains
    description: One row per Pfam domain of a gene's protein. Empty until the reference domains is loaded.
    config:
      meta: {order_by: [gene, protein_start]}
    columns:
      - name: gene
        description: The gene's current symbol.
      - name: name
        description: Pfam's short name.
      - name: protein_start
        description: The first residue's number.
      - name: protein_end
        description: The last residue's number.
