version: 2

models:
  - name: expression_features
    description: One row per probe or other row of an expression matrix, and gene that it measures.
    columns:
      - name: study_id
        description: The study, by its source's own ID.
      - name: platform
        description: GEO's platform, if the values are of one.
      - name: feature_id
        description: The row's number in its matrix.
      - name: feature
        description: The probe's or row's name in the source.
      - name: gene
        description: The gene's current symbol; null if none is known.
      - name: is_used
        description: Whether the gene's values in `expression` come from this row.
