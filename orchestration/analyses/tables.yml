# The tables of the saved analyses. `key` is a data test: no two rows share it.
tables:
  - name: saved_analyses
    description: One row per saved analysis, whether or not it could be worked out.
    key: [analysis]
    columns:
      - name: analysis
        data_type: varchar
        description: The analysis's name, or in brackets that of a file that cannot be read.
      - name: description
        data_type: varchar
        description: What its author wrote about it.
      - name: method
        data_type: varchar
        description: The method of `explore` that it calls, such as survival.
      - name: cohort
        data_type: varchar
        description: The saved cohort that it follows, if it has one.
      - name: definition
        data_type: varchar
        description: A fingerprint of its filters, method and arguments, which changes when they are edited.
      - name: title
        data_type: varchar
        description: The result's title.
      - name: n_persons
        data_type: bigint
        description: The persons in the result.
      - name: is_simulated
        data_type: boolean
        description: Whether any of them is simulated.
      - name: warnings
        data_type: varchar
        description: The result's warnings, one to a line.
      - name: error
        data_type: varchar
        description: Why it could not be worked out; null if it could.

  - name: analysis_results
    description: >-
      One row per saved analysis and estimate. An analysis that failed, or that estimates nothing, has none.
    key: [analysis, term]
    columns:
      - name: analysis
        data_type: varchar
        description: The analysis's name.
      - name: term
        data_type: varchar
        description: What is estimated, as in the result's table.
      - name: estimate
        data_type: double
        description: Such as a hazard ratio, an odds ratio or a median, by the analysis's method.
      - name: lower
        data_type: double
        description: The lower end of its 95% interval.
      - name: upper
        data_type: double
        description: The upper end; null if it is not reached.
      - name: p_value
        data_type: double
        description: Of the term's test, if it has one.
      - name: n
        data_type: bigint
        description: The persons that the estimate rests on.
      - name: q_value
        data_type: double
        description: The false discovery rate, where the term is one of a family of tests.
      - name: p_interaction
        data_type: double
        description: Of the test that the effect differs between a subgroup's levels, where there is one.
      - name: position
        data_type: integer
        description: The term's place in the result's table, from 1.
