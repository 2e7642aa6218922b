version: 2

sources:
  - name: landing
    tables:
      - name: reference_files
        description: One row per reference file that was read. `collection` names a file of gene sets.
        columns:
          - name: study_id
          - name: reference
          - name: collection
          - name: origin
          - name: version
          - name: licence
          - name: credit
          - name: checksum
          - name: n_rows
      - name: hotspots
        description: One row per residue (G12), splice site (X1010) or in-frame region (745-759).
        columns:
          - name: study_id
          - name: gene
          - name: site
          - name: n_samples
      - name: gene_roles
        description: One row per gene. A role `is_inferred` if cohorts voted on it, and nobody stated it.
        columns:
          - name: study_id
          - name: gene
          - name: is_oncogene
          - name: is_suppressor
          - name: is_inferred
      - name: gene_sets
        description: One row per set and gene. The pathways are the collection `pathways`.
        columns:
          - name: study_id
          - name: collection
          - name: gene_set
          - name: gene
      - name: oncotree
        description: One row per code, without the root.
        columns:
          - name: study_id
          - name: oncotree_code
          - name: parent_code
          - name: name
          - name: main_type
      - name: proteins
        description: One row per UniProt entry and gene.
        columns:
          - name: study_id
          - name: gene
          - name: accession
          - name: length
      - name: protein_domains
        description: One row per Pfam domain of a protein.
        columns:
          - name: study_id
          - name: accession
          - name: name
          - name: protein_start
          - name: protein_end
      - name: signatures
        description: One row per mutational signature and context.
        columns:
          - name: study_id
          - name: signature
          - name: context
          - name: probability
