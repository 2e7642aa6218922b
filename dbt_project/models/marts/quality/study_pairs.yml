version: 2

models:
  - name: study_pairs
    description: One row per pair of studies, with how they were checked for shared patients.
    config:
      meta: {order_by: [study_id, other_study_id]}
    columns:
      - name: study_id
        description: The study whose ID sorts first.
      - name: other_study_id
        description: The other study.
      - name: checked_by
        description: >-
          IDs, calls, clinical values, or calls and clinical values; not needed if only one is simulated. Null if
          the pair cannot be checked, so that a person may be in both unnoticed.
      - name: n_suspected
        description: The pair's rows in suspected_duplicates.
      - name: n_expected_false
        description: >-
          How many matches of clinical values chance alone gives, as measured with ages shifted by three years.
          Null if there was nothing to measure.
