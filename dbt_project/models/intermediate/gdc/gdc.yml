version: 2

models:
  - name: int_gdc_cases
    description: One row per case, with its age and overall survival as far as its records agree.
  - name: int_gdc_clinical
    description: One row per case and attribute, in the shape of the landed clinical table.
  - name: int_gdc_tests
    description: One row per patient and attribute of a molecular test, which is named after what was tested.

unit_tests:
  - name: follow_up_is_the_day_of_death_or_the_last_day_known
    model: int_gdc_cases
    given:
      - input: ref('stg_gdc_records')
        format: csv
        rows: |
          study_id,patient_id,attribute,value
          a,living,vital_status,Alive
          a,living,days_to_follow_up,100
          a,living,days_to_follow_up,900
          a,died_later,vital_status,Alive
          a,died_later,days_to_last_follow_up,2651
          a,died_later,vital_status,Dead
          a,died_later,days_to_death,6972
          a,undated,vital_status,Dead
          a,undated,days_to_last_follow_up,30
    expect:
      rows:
        - {patient_id: living, os_days: 900, is_dead: false, conflict: null}
        - {patient_id: died_later, os_days: 6972, is_dead: true, conflict: null}
        - {patient_id: undated, os_days: 30, is_dead: true, conflict: dead with no day of death}
