version: 2

models:
  - name: reference_versions
    description: One row per reference file or built-in list that the release rests on.
    config:
      meta: {order_by: [reference, origin, collection, version]}
    columns:
      - name: reference
        description: hotspots, gene_roles, pathways, gene_sets, oncotree, domains, signatures or hgnc.
      - name: collection
        description: For pathways and gene sets, their collection in gene_sets.
      - name: origin
        description: built in, downloaded or file.
      - name: version
        description: The publisher's version if the file is a known one, else its name. Of a built-in list, its checksum's start.
      - name: licence
        description: The terms of use, where they are known.
      - name: credit
        description: Whom to cite, where that is known.
      - name: checksum
        description: The SHA-256 of the file, or of the built-in list's rows.
      - name: n_rows
        description: The rows that were taken from it.
