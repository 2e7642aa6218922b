version: 2

unit_tests:
  - name: settings_outrank_the_seed
    model: int_study_rules
    given:
      - input: ref('stg_settings_study_rules')
        rows:
          - {study_id: a, rule: column, field: sex, value: GENDER}
      - input: ref('stg_rules')
        rows: []
      - input: ref('study_rules')
        rows:
          - {study_id: a, rule: column, field: sex, value: SEX}
          - {study_id: a, rule: tmb_assay, value: exome}
    expect:
      rows:
        - {rule: column, value: GENDER}
        - {rule: tmb_assay, value: exome}

  - name: a_comma_is_decimal_only_where_its_column_shows_it
    model: int_clinical_readings
    given:
      - input: ref('int_clinical')
        format: csv
        rows: |
          study_id,attribute,value
          a,MONTHS,"1,234"
          a,MONTHS,"7,5"
          a,DAYS,"1,234"
          a,AGE,90+
    expect:
      rows:
        - {attribute: MONTHS, numeric_value: 1.234, bound: null}
        - {attribute: MONTHS, numeric_value: 7.5, bound: null}
        - {attribute: DAYS, numeric_value: null, bound: null}
        - {attribute: AGE, numeric_value: 90, bound: ">="}

  - name: benefit_from_pfs_needs_six_months_of_treatment_or_an_event
    model: int_ici_outcomes
    given:
      - input: ref('int_patient_fields')
        format: csv
        rows: |
          study_id,patient_id
          a,long
          a,progressed
          a,censored_early
          a,other_origin
      - input: ref('int_studies')
        rows:
          - {study_id: a, is_declared_immunotherapy: true}
      - input: ref('int_timeline_drugs')
        rows: []
      - input: ref('int_drug_readings')
        rows: []
      - input: ref('int_survival')
        format: csv
        rows: |
          study_id,patient_id,endpoint,months,event,time_origin
          a,long,PFS,6.5,true,treatment_start
          a,progressed,PFS,6,true,treatment_start
          a,censored_early,PFS,6,false,treatment_start
          a,other_origin,PFS,20,true,diagnosis
    expect:
      rows:
        - {patient_id: long, benefit_from_pfs: true}
        - {patient_id: progressed, benefit_from_pfs: false}
        - {patient_id: censored_early, benefit_from_pfs: null}
        - {patient_id: other_origin, benefit_from_pfs: null}

  - name: gene_status_has_three_states
    model: gene_status
    given:
      - input: ref('samples')
        format: csv
        rows: |
          study_id,sample_id,is_sequenced,panel_id
          a,called,true,
          a,exome,true,
          a,on_panel,true,WIDE
          a,off_panel,true,NARROW
          a,unsequenced,false,WIDE
          a,unread,true,
      - input: ref('genes')
        rows:
          - {gene: TP53}
      - input: ref('unread_genes')
        rows:
          - {study_id: a, sample_id: unread, gene: TP53}
      - input: ref('panel_genes')
        rows:
          - {study_id: a, panel_id: WIDE, gene: TP53}
      - input: ref('mutations')
        rows:
          - {study_id: a, sample_id: called, gene: TP53, is_counted: true}
          - {study_id: a, sample_id: off_panel, gene: TP53, is_counted: false}
    expect:
      format: csv
      rows: |
        sample_id,status
        called,mutated
        exome,wild_type
        on_panel,wild_type
        off_panel,not_profiled
        unsequenced,not_profiled
        unread,not_profiled
