{{ config(materialized='view') }}

with subjects as (
    select * from {{ ref('stg_subjects') }}
    where sample_id is not null
)

select
    subjects.study_id,
    subjects.patient_id,
    min(subjects.sample_id) as sample_id
from subjects
anti join subjects as namesakes
    on subjects.study_id = namesakes.study_id and subjects.patient_id = namesakes.sample_id
group by all
having min(subjects.sample_id) = max(subjects.sample_id)
