with clinical as (
    select
        *,
        {{ known('value') }} as known_value
    from {{ source('landing', 'clinical') }}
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
