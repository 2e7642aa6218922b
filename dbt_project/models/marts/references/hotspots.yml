version: 2

models:
  - name: hotspots
    description: One row per recurrently mutated residue, splice site or region of in-frame changes.
    config:
      meta: {order_by: [gene, protein_start, protein_end, kind, residue]}
    columns:
      - name: gene
        description: The gene's current symbol.
      - name: kind
        description: residue, inframe or splice.
      - name: protein_start
        description: The first residue's number.
      - name: protein_end
        description: The last residue's number.
      - name: residue
        description: The reference amino acid of a residue, as one letter.
      - name: n_samples
        description: The tumors in which the loaded list found it; null if only the built-in list has it.
