{{ config(materialized='view') }}

with sources as (
    select * from {{ ref('stg_clinical') }}
    union all by name
    select * from {{ ref('int_gdc_clinical') }}
),

clinical as (
    select
        *,
        {{ known('value') }} as known_value
    from sources
    where value is not null
)

select
    study_id,
    patient_id,
    sample_id,
    attribute,
    known_value as value,
    if(known_value is null, value, null) as missing_as
from clinical
