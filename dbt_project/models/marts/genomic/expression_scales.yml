version: 2

models:
  - name: expression_scales
    description: One row per study and platform that has expression values.
    columns:
      - name: study_id
        description: The study, by its source's own ID.
      - name: platform
        description: GEO's platform, if the values are of one.
      - name: scale
        description: What the values are, whether a log was taken, and why.
