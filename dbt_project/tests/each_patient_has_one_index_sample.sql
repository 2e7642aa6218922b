select
    study_id,
    patient_id
from {{ ref('samples') }}
group by all
having count(*) filter (is_index_sample) != 1
