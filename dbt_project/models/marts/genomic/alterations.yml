version: 2

models:
  - name: alterations
    description: >-
      One row per counted mutation, amplification, deep deletion, and partner of a fusion. It also has the
      drivers that change no codon, as in TERT's promoter.
    config:
      meta: {order_by: [study_id, gene, sample_id]}
    columns:
      - name: study_id
        description: The study, by its source's own ID.
      - name: sample_id
        description: The sample's ID in that study.
      - name: gene
        description: The gene's current symbol.
      - name: kind
        description: >-
          mutation, amplification, deletion or fusion. Any other structural variant is also a fusion here.
      - name: description
        description: >-
          Such as G12C, Amplification or EML4-ALK. A hotspot of BRAF or GNAS has its usual number, so the GDC's
          V640E is V600E.
      - name: variant_class
        description: >-
          As in mutations, else promoter or splice_region; amplification or deletion; fusion, or intragenic
          for a structural variant within one gene.
      - name: protein_start
        description: The number of the first residue that a mutation changes.
      - name: protein_end
        description: That of the last.
      - name: is_germline
        description: Whether the source calls it germline.
      - name: is_driver
        description: >-
          Whether it is a putative driver, by a rule that is no clinical annotation. False means of unknown
          significance, and null that the call is not understood.
      - name: driver_reason
        description: Why it is a driver, such as hotspot or truncated suppressor.
      - name: partner
        description: The other gene of a fusion, where the source names it.
