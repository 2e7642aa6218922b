select
    study_id,
    feature_id,
    sample_id,
    {{ finite('value') }} as value
from {{ source('landing', 'expression') }}
