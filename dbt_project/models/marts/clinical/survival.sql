{{ config(materialized='view') }}

select
    study_id,
    patient_id,
    endpoint,
    months,
    event,
    time_origin
from {{ ref('int_survival') }}
