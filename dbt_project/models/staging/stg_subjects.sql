select distinct
    study_id,
    patient_id,
    sample_id
from {{ source('landing', 'subjects') }}
