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

seeds:
  oncohort:
    +schema: vocabulary
