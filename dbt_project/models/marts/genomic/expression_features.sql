{{ config(materialized='view') }}

select
    study_id,
    platform,
    feature_id,
    feature,
    gene,
    is_used
from {{ ref('int_expression_features') }}
