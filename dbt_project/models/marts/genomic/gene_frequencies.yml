version: 2

models:
  - name: gene_frequencies
    description: One row per sequenced study and gene.
    config:
      meta: {order_by: [study_id, gene]}
    data_tests:
      - key: {name: gene_frequencies_key, arguments: {columns: [study_id, gene]}}
      - holds:
          name: mutated_are_profiled
          arguments:
            condition: n_mutated <= n_profiled and n_mutated_samples <= n_profiled_samples
    columns:
      - name: study_id
        description: The study, by its source's own ID.
      - name: gene
        description: The gene's current symbol.
      - name: n_mutated
        description: Patients whose index sample has a counted call in the gene.
      - name: n_profiled
        description: Patients whose index sample was profiled for it.
      - name: frequency
        description: n_mutated over n_profiled; null if nobody was profiled.
      - name: n_mutated_samples
        description: As n_mutated, over all samples.
      - name: n_profiled_samples
        description: As n_profiled, over all samples.
