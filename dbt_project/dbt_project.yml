name: oncohort
version: "1.0"
profile: oncohort

flags:
  send_anonymous_usage_stats: false
  use_colors: false
  require_generic_test_arguments_property: true

models:
  oncohort:
    staging:
      +schema: staging
      +materialized: view
    intermediate:
      +schema: intermediate
      +materialized: table
    marts:
      +materialized: table
      genomic:
        mutations: &by_study
          +materialized: incremental
          +incremental_strategy: append
          +pre-hook: "{{ delete_outdated_studies() }}"
        expression: *by_study
        expression_features: *by_study
        probe_expression: *by_study

seeds:
  oncohort:
    +schema: vocabulary
