version: 2

models:
  - name: int_hotspots
    description: One row per gene and site, from the loaded list and the built-in one.
  - name: int_gene_roles
    description: One row per gene, with the role that ranks highest.
  - name: int_oncotree
    description: One row per OncoTree code, with its ancestors.
