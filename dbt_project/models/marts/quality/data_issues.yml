version: 2

models:
  - name: data_issues
    description: "One row per finding: everything that was dropped, left unknown or found in conflict."
    config:
      meta: {order_by: [study_id, severity desc, kind, detail]}
    data_tests:
      - holds:
          name: issues_are_worded
          arguments:
            condition: kind is not null and detail is not null
    columns:
      - name: study_id
        description: The study, by its source's own ID.
      - name: kind
        description: A short code for the finding.
      - name: detail
        description: The finding in words.
      - name: severity
        description: warning if the user may want to act, else note.
      - name: patient_id
        description: The patient, if it is about one.
      - name: n_affected
        description: How many values, calls, samples or patients it is about.
      - name: remedy
        description: >
          The options of `oncohort add` that would settle it, if any would. A word in capitals, such as MEANING,
          stands for what only the user can know.
