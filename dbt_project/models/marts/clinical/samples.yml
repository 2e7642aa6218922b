version: 2

models:
  - name: samples
    description: One row per study and sample.
    config:
      meta: {order_by: [study_id, sample_id]}
    data_tests:
      - key: {name: samples_key, arguments: {columns: [study_id, sample_id]}}
    columns:
      - name: study_id
        description: The study, by its source's own ID.
      - name: sample_id
        description: The sample's ID in that study.
      - name: patient_id
        description: The patient's ID in that study.
      - name: is_index_sample
        description: >-
          The one sample that stands for the patient. In order, it is a tumor, is sequenced, was not taken on
          or after treatment, is primary, has the most genes, and has the lowest ID.
      - name: sample_type
        description: primary, metastasis, recurrence, tumor or normal.
      - name: sample_timing
        description: pre_treatment, on_treatment or post_treatment.
      - name: sample_class
        description: The group that the study or the user puts it in, such as a case or a control.
      - name: is_sequenced
        description: Whether it has mutation data that can be used, even if it has no call.
      - name: panel_id
        description: The gene panel, in upper case; null for an exome or genome.
      - name: has_predicted_calls
        description: Whether a model chose its somatic calls, for want of a matched normal.
      - name: n_nonsynonymous
        description: >-
          Its counted calls that are not germline; null if it was not profiled, or a call that may be one of
          them is not understood, or they come from a file of findings.
      - name: tmb_per_mb
        description: Tumor mutational burden as the study gives it, else nonsynonymous calls per megabase.
      - name: tmb_source
        description: study, computed, or predicted by the somatic model.
      - name: tmb_assay
        description: The panel behind the TMB, or exome. Scales differ between assays.
      - name: pdl1_percent
        description: PD-L1 tumor proportion score, 0 to 100.
      - name: pdl1_category
        description: negative (under 1%), low (1 to 49%) or high (50% or more).
      - name: purity
        description: The share of tumor cells, 0 to 1.
      - name: tmb_bound
        description: "<, <=, > or >= where the source gives only a bound for tmb_per_mb."
      - name: pdl1_bound
        description: "<, <=, > or >= where the source gives only a bound for pdl1_percent."
