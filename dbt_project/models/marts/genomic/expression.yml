version: 2

models:
  - name: expression
    description: >-
      One row per study, sample and gene. Of several rows for a gene, the one with the largest interquartile
      range is kept.
    columns:
      - name: study_id
        description: The study, by its source's own ID.
      - name: sample_id
        description: The sample's ID in that study.
      - name: gene
        description: The gene's current symbol.
      - name: value
        description: On the study's own scale, which differs between studies.
