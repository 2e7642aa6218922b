version: 2

sources:
  - name: landing
    tables:
      - name: gdc_records
        description: >-
          One row per value of each record of a case. An entity is one of the GDC's, such as `diagnoses`, or
          `cdr` for the patient's row in TCGA-CDR.
        columns:
          - name: study_id
          - name: patient_id
          - name: entity
          - name: record_id
          - name: attribute
          - name: value
