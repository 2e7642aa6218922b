version: 2

models:
  - name: expression
    description: >-
      One row per study, sample and gene. `expression_features` tells which probe stands for a gene.
    columns:
      - name: study_id
        description: The study, by its source's own ID.
      - name: sample_id
        description: The sample's ID in that study.
      - name: gene
        description: The gene's current symbol.
      - name: value
        description: On the scale that `expression_scales` gives, which differs between studies.
