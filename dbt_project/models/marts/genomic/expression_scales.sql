select
    study_id,
    platform,
    scale
from {{ source('landing', 'expression_scales') }}
