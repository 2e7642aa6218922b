oncohort:
  target: build
  outputs:
    build:
      type: duckdb
      path: "{{ env_var('ONCOHORT_BUILD_FILE') }}"
      # DuckDB uses every core within one model.
      threads: 1
      config_options:
        autoinstall_known_extensions: false
        memory_limit: "{{ env_var('ONCOHORT_DUCKDB_MEMORY', '3GB') }}"
        threads: "{{ env_var('ONCOHORT_DUCKDB_THREADS', '2') }}"
