version: 2

models:
  - name: mutations
    description: One row per call in the source. Filter on is_counted for what frequencies use.
    config:
      meta: {order_by: [study_id, gene, sample_id, start_position]}
    columns:
      - name: study_id
        description: The study, by its source's own ID.
      - name: sample_id
        description: The sample's ID in that study; null if the call names none.
      - name: gene
        description: The gene's current symbol.
      - name: source_gene
        description: The symbol that the source used.
      - name: entrez_id
        description: The Entrez gene ID, where the source has one.
      - name: protein_change
        description: Such as G12C, in one-letter form and without p.
      - name: variant_classification
        description: The source's class, such as Missense_Mutation.
      - name: variant_type
        description: SNP, DEL, INS and so on.
      - name: genome_build
        description: GRCh37, GRCh38, or the source's own name.
      - name: chromosome
        description: 1 to 22, X, Y or the source's name, without chr.
      - name: start_position
        description: The first base, counted from 1.
      - name: end_position
        description: The last base.
      - name: reference_allele
        description: The reference bases.
      - name: alternate_allele
        description: The tumor's bases.
      - name: reference_reads
        description: Tumor reads with the reference.
      - name: alternate_reads
        description: Tumor reads with the variant.
      - name: allele_fraction
        description: The variant's share of those reads, or as a list of findings states it.
      - name: mutation_status
        description: The source's status, such as Somatic.
      - name: is_predicted
        description: Whether a model called it somatic, for want of a matched normal.
      - name: is_nonsynonymous
        description: >-
          Missense, nonsense, nonstop, frameshift, in-frame, splice site or start site. Null if the class is
          unknown.
      - name: is_germline
        description: Whether the source calls it germline.
      - name: filters
        description: The MAF's FILTER.
      - name: is_called
        description: >-
          False if it failed its FILTER, or its status is UNCALLED, Wildtype, LOH or None. Null if the FILTER
          is not understood.
      - name: is_repeat
        description: Whether another row stands for the same call in the same sample and gene.
      - name: is_profiled
        description: Whether the sample was sequenced with an assay that is known to cover the gene.
      - name: is_counted
        description: Nonsynonymous, called, profiled and no repeat, in a named gene.
      - name: source_protein_change
        description: The protein change as the source wrote it.
      - name: protein_start
        description: The number of the first residue that is changed.
      - name: protein_end
        description: That of the last.
      - name: coding_change
        description: The source's change in the transcript, such as c.35G>T.
      - name: variant_class
        description: >-
          missense, nonsense, frameshift, inframe, splice_site, start_lost, stop_lost or other, if it is
          nonsynonymous.
      - name: exon
        description: The source's exon, such as 19/28.
      - name: sift
        description: The source's SIFT prediction.
      - name: polyphen
        description: The source's PolyPhen prediction.
      - name: context
        description: The reference bases around the call, as the source gave them.
      - name: trinucleotide_change
        description: >-
          A single-base substitution between its neighbors, on the strand where C or T is replaced, such as
          A[C>T]G. Null without a context that agrees with the reference allele.
      - name: source_is_hotspot
        description: The source's own hotspot flag.
      - name: source_is_driver
        description: The source's own driver annotation.
      - name: is_hotspot
        description: >-
          Whether it is at a site in hotspots, or the source flags it. Null if that cannot be told.
      - name: is_driver
        description: >-
          Whether it is a putative driver, by a rule that is no clinical annotation. False means of unknown
          significance, and null that the call is not understood.
      - name: driver_reason
        description: Why it is a driver, such as hotspot or truncated suppressor.
