select
    study_id,
    platform,
    scale
from {{ ref('stg_expression_scales') }}
