select
    study_id,
    patient_id,
    upper(event_type) as event_type,
    try_cast(start_day as integer) as start_day,
    try_cast(stop_day as integer) as stop_day,
    cast(details as json) as details
from {{ source('landing', 'timeline') }}
