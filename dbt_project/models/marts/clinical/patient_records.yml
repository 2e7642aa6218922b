version: 2

models:
  - name: patient_records
    description: One row per study and patient, with the index sample and immunotherapy outcome beside it.
    config:
      meta: {order_by: [study_id, patient_id]}
    data_tests:
      - key: {name: patient_records_key, arguments: {columns: [study_id, patient_id]}}
    columns:
      - name: study_id
        description: The study, by its source's own ID.
      - name: patient_id
        description: The patient's ID in that study.
      - name: person_id
        description: Equal across studies for one person. Count these, not patients.
      - name: split_group
        description: >-
          Equal for persons who may be the same. Validation keeps a group on one side of every split.
      - name: sex
        description: female or male.
      - name: age_years
        description: Age in years; the column used is in field_sources.
      - name: age_bound
        description: "<, <=, > or >= where the source gives only a bound, as in >89."
      - name: smoking
        description: never, former, current, or ever where the source does not tell the last two apart.
      - name: pack_years
        description: Packs a day times years of smoking.
      - name: ecog
        description: ECOG performance status, 0 to 5.
      - name: cancer_type
        description: Such as nsclc or melanoma; the study's type where the patient has none.
      - name: histology
        description: >-
          adenocarcinoma, squamous, non_squamous, adenosquamous, neuroendocrine, large_cell, small_cell,
          other, nos, or the source's own term.
      - name: albumin_g_per_dl
        description: Serum albumin in g/dL.
      - name: nlr
        description: Neutrophil-to-lymphocyte ratio; never the derived one.
      - name: has_prior_therapy
        description: Whether there was earlier systemic therapy, as given, else from the line of therapy.
      - name: sample_id
        description: The index sample; null if the patient has no sample.
      - name: sample_type
        description: primary, metastasis, recurrence, tumor or normal.
      - name: is_sequenced
        description: Whether the index sample was sequenced for mutations.
      - name: panel_id
        description: The gene panel, in upper case; null for an exome or genome.
      - name: tmb_per_mb
        description: Tumor mutational burden as the study gives it, else nonsynonymous calls per megabase.
      - name: tmb_assay
        description: The panel behind the TMB, or exome. Scales differ between assays.
      - name: pdl1_percent
        description: PD-L1 tumor proportion score, 0 to 100.
      - name: pdl1_category
        description: negative (under 1%), low (1 to 49%) or high (50% or more).
      - name: is_immunotherapy
        description: Whether the patient is known to have had a checkpoint inhibitor.
      - name: durable_benefit
        description: >-
          As the study gives it for this patient, else PFS over 6 months. Null if unknown or censored earlier.
      - name: benefit_source
        description: study or pfs.
      - name: objective_response
        description: Complete or partial response; null if unknown.
      - name: best_response
        description: CR, PR, SD or PD.
      - name: regimen
        description: monotherapy or combination.
      - name: line_of_therapy
        description: 1 for first-line treatment, and so on.
      - name: follow_up_months
        description: The longest time of any endpoint.
      - name: is_simulated
        description: True for invented patients.
      - name: pack_years_bound
        description: "<, <=, > or >= where the source gives only a bound for pack_years."
      - name: ecog_bound
        description: "<, <=, > or >= where the source gives only a bound for ecog."
      - name: albumin_bound
        description: "<, <=, > or >= where the source gives only a bound for albumin_g_per_dl."
      - name: nlr_bound
        description: "<, <=, > or >= where the source gives only a bound for nlr."
      - name: tmb_bound
        description: "<, <=, > or >= where the source gives only a bound for tmb_per_mb."
      - name: pdl1_bound
        description: "<, <=, > or >= where the source gives only a bound for pdl1_percent."
      - name: line_bound
        description: "<, <=, > or >= where the source gives only a bound for line_of_therapy."
      - name: stage
        description: "The main stage group: 0, I, II, III or IV. When it was assessed follows from the column in field_sources."
      - name: substage
        description: Such as IIIB; null where the source gives only the main group.
      - name: oncotree_code
        description: The study's own OncoTree code, else that of the cancer type and histology.
      - name: msi
        description: "Microsatellite instability: high, low or stable."
      - name: ldh_u_per_l
        description: Serum lactate dehydrogenase in U/L. Normal ranges differ between laboratories.
      - name: ldh_ratio
        description: LDH as a multiple of the laboratory's upper limit of normal.
      - name: is_ldh_elevated
        description: Whether LDH is above that limit, as given, else from ldh_ratio.
      - name: trial_arm
        description: The arm of a trial, in the study's own words.
