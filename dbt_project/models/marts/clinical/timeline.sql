select
    study_id,
    patient_id,
    event_type,
    start_day,
    stop_day,
    details
from {{ ref('stg_timeline') }}
union all
select
    study_id,
    patient_id,
    'SEQUENCING' as event_type,
    sequencing_day as start_day,
    null as stop_day,
    cast('{}' as json) as details
from {{ ref('int_timeline_origins') }}
where sequencing_day is not null
