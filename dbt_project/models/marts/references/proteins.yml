version: 2

models:
  - name: proteins
    description: One row per gene whose protein's length is known.
    config:
      meta: {order_by: [gene]}
    columns:
      - name: gene
        description: The gene's current symbol.
      - name: accession
        description: The UniProt accession.
      - name: length
        description: In residues, of UniProt's canonical sequence. A call can be on another transcript.
