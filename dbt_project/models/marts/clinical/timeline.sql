select
    study_id,
    patient_id,
    event_type,
    start_day,
    stop_day,
    details
from {{ ref('stg_timeline') }}
