version: 2

models:
  - name: segments
    description: One row per copy-number segment.
    config:
      meta: {order_by: [study_id, sample_id, chromosome, start_position]}
    columns:
      - name: study_id
        description: The study, by its source's own ID.
      - name: sample_id
        description: The sample's ID in that study.
      - name: genome_build
        description: GRCh37, GRCh38, or the source's own name.
      - name: chromosome
        description: 1 to 22, X, Y or the source's name, without chr.
      - name: start_position
        description: The first base, counted from 1.
      - name: end_position
        description: The last base.
      - name: n_markers
        description: Probes or bins in the segment.
      - name: log2_ratio
        description: The mean log2 copy ratio.
