version: 2

models:
  - name: somatic_calls
    description: One row per candidate, with the current somatic model's verdict.
    config:
      meta: {order_by: [study_id, sample_id, record, allele]}
    columns:
      - name: study_id
        description: The study, by its source's own ID.
      - name: sample_id
        description: The sample's ID in that study.
      - name: record
        description: The record's place in the VCF, counted from 1.
      - name: allele
        description: Which of its ALT alleles, counted from 1.
      - name: gene
        description: The symbol in the VCF's annotation.
      - name: protein_change
        description: Such as G12C, without p.
      - name: chromosome
        description: 1 to 22, X, Y or the VCF's name, without chr.
      - name: start_position
        description: The first base that differs, counted from 1; for an insertion, the base before it.
      - name: reference_allele
        description: The reference bases, or - for an insertion.
      - name: alternate_allele
        description: The variant's bases, or - for a deletion.
      - name: is_indel
        description: Whether the alleles differ in length.
      - name: vaf
        description: The variant's share of the tumor's reads.
      - name: is_somatic
        description: The truth, from the matched normal; null without one. Never a feature.
      - name: probability
        description: That it is somatic, from a model that did not learn from this patient.
      - name: is_predicted_somatic
        description: Whether the probability reaches the threshold for SNVs or for indels.
      - name: scheme
        description: >-
          How a labelled sample was kept from the model that scored it: cross_validation or test.
      - name: log_likelihood_ratio
        description: Of the read counts, somatic over germline, given purity and local copy number.
      - name: likelihood_probability
        description: That it is somatic, by that ratio alone. It needs no training.
      - name: model_version
        description: The version of the model named somatic.
      - name: is_starter_model
        description: Whether the starter model stood in, for want of labelled tumors.
      - name: threshold
        description: The probability from which this model calls such a variant somatic.
      - name: verdict
        description: >-
          somatic, germline or uncertain. Uncertain is near the threshold or, below it, a possible driver or
          a call in a tumor too pure for the starter model. With no normal to decide, it is no mutation and
          leaves its gene unknown.
      - name: driver_reason
        description: Why it would be a driver if it were somatic, as in `mutations`; else null.
      - name: starter_probability
        description: That it is somatic, by the starter model. Its log odds are the sum of the next five.
      - name: tumor_evidence
        description: The log odds that any candidate of this tumor is somatic.
      - name: read_evidence
        description: What its allele fraction and local copy number add to them.
      - name: database_evidence
        description: What its presence in a population database, or its absence, adds.
      - name: annotation_evidence
        description: What its substitution, consequence and COSMIC count add.
      - name: hotspot_evidence
        description: What lying at a known somatic hotspot adds.
