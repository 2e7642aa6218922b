version: 2

models:
  - name: structural_variants
    description: One row per fusion or other structural variant. These do not make a gene mutated.
    config:
      meta: {order_by: [study_id, sample_id, gene_1]}
    columns:
      - name: study_id
        description: The study, by its source's own ID.
      - name: sample_id
        description: The sample's ID in that study.
      - name: gene_1
        description: The gene at the first breakpoint.
      - name: chromosome_1
        description: The first breakpoint's chromosome.
      - name: position_1
        description: The first breakpoint's position.
      - name: gene_2
        description: The gene at the second breakpoint.
      - name: chromosome_2
        description: The second breakpoint's chromosome.
      - name: position_2
        description: The second breakpoint's position.
      - name: variant_class
        description: Such as TRANSLOCATION or DELETION.
      - name: frame_effect
        description: Whether a fusion is in frame.
      - name: description
        description: The source's description.
      - name: status
        description: SOMATIC or GERMLINE.
