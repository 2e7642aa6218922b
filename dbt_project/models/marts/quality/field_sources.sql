{{ config(materialized='view') }}

select
    study_id,
    field,
    attribute,
    n_values,
    n_understood
from {{ ref('int_field_sources') }}
