{{ config(materialized='view', tags=['across_studies']) }}

select
    study_id,
    patient_id,
    other_study_id,
    other_patient_id,
    n_identical_calls,
    evidence,
    weight_bits
from {{ ref('int_suspected_duplicates') }}
