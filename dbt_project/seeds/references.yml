version: 2

# Short lists of the best-known facts, so that everything works before a reference is loaded.
seeds:
  - name: built_in_references
    description: What each of these lists follows.
  - name: known_hotspots
    description: >
      Residues (G12) and regions of in-frame changes (729-761). A residue whose number differs between
      transcripts in common use is listed under each number.
  - name: known_gene_roles
    description: Common oncogenes and tumor suppressors.
  - name: known_pathways
    description: The core genes of the ten oncogenic signaling pathways. A pathway can take several rows.
  - name: known_oncotree
    description: Common OncoTree codes with their ancestors. A blank `main_type` is the parent's.
  - name: known_proteins
    description: The UniProt accession and length of common cancer genes' proteins.
  - name: driver_sites
    description: >
      Drivers that change no codon. A call must overlap the site, replace at least `min_bases`, and hold the
      `alternate_base` if there is one.
  - name: renumbered_residues
    description: >
      Hotspots as a longer transcript numbers them, and as everyone knows them. List one only if the usual
      transcript has another amino acid at the source's number, or ends before it.
