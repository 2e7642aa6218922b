version: 2

models:
  - name: oncotree
    description: One row per type of cancer in OncoTree.
    config:
      meta: {order_by: [oncotree_code]}
    columns:
      - name: oncotree_code
        description: Such as LUAD.
      - name: name
        description: Such as Lung Adenocarcinoma.
      - name: main_type
        description: Such as Non-Small Cell Lung Cancer.
      - name: tissue
        description: Such as Lung.
      - name: parent_code
        description: The next broader type; null for a tissue.
      - name: ancestor_codes
        description: The code itself, and then each broader one up to the tissue.
