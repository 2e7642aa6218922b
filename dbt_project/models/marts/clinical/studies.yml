version: 2

models:
  - name: studies
    description: One row per study.
    config:
      meta: {order_by: [study_id]}
    data_tests:
      - key: {name: studies_key, arguments: {columns: [study_id]}}
    columns:
      - name: study_id
        description: The study, by its source's own ID.
      - name: source
        description: Where it came from, such as cbioportal.
      - name: name
        description: Its title.
      - name: description
        description: Its description in the source.
      - name: cancer_type
        description: Its cancer type; null if it is mixed.
      - name: is_simulated
        description: True for invented patients.
      - name: is_immunotherapy
        description: >-
          True if it is known as a checkpoint inhibitor study, or if 90% of its patients had such a drug.
      - name: version
        description: The source's release or date of last change, where it tells one.
      - name: checksum
        description: SHA-256 of its one input file, or of the checksums of several.
      - name: licence
        description: The terms of its data, where they are known.
      - name: citation
        description: The publication to cite.
      - name: pmid
        description: PubMed IDs of that publication.
      - name: n_patients
        description: Its patients.
      - name: n_samples
        description: Its samples.
      - name: n_sequenced_samples
        description: Those of them that have mutation data.
      - name: n_mutations
        description: Its rows in mutations.
