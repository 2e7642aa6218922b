version: 2

models:
  - name: gene_status
    description: "One row per sample and gene. A view: ask for a few genes at a time."
    config:
      meta: {publish_as: view}
    columns:
      - name: study_id
        description: The study, by its source's own ID.
      - name: sample_id
        description: The sample's ID in that study.
      - name: gene
        description: The gene's current symbol.
      - name: status
        description: >-
          mutated (a counted call), wild_type, or not_profiled if the sample's assay did not cover the gene
          or it is in unread_genes.
      - name: is_predicted
        description: Whether the status rests on a model's somatic calls, for want of a matched normal.
