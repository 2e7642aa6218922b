version: 2

models:
  - name: probe_expression
    description: One row per study, sample and probe, for those matrices whose probes could not be mapped to genes.
    columns:
      - name: study_id
        description: The study, by its source's own ID.
      - name: sample_id
        description: The sample's ID in that study.
      - name: probe
        description: The probe's or row's name in the source.
      - name: value
        description: On the scale that `expression_scales` gives.
