select
    study_id,
    patient_id,
    sample_id,
    cast(preference as integer) as preference
from {{ source('landing', 'subjects') }}
