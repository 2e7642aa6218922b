{{ config(materialized='view', tags=['across_studies']) }}

select
    study_id,
    patient_id,
    other_study_id,
    other_patient_id,
    n_identical_calls
from {{ ref('int_suspected_duplicates') }}
