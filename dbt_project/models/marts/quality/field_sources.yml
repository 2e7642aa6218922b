version: 2

models:
  - name: field_sources
    description: One row per study and harmonised field, naming the column that it was read from.
    config:
      meta: {order_by: [study_id, field]}
    data_tests:
      - key: {name: field_sources_key, arguments: {columns: [study_id, field]}}
    columns:
      - name: study_id
        description: The study, by its source's own ID.
      - name: field
        description: Such as sex or os_months.
      - name: attribute
        description: The column's name in the source.
      - name: n_values
        description: Values in that column.
      - name: n_understood
        description: Those of them that gave the field a value; 0 if the field is withheld.
