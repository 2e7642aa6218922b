{{ config(tags=['across_studies']) }}

with declared as (
    select
        study_id,
        term as other_study_id
    from {{ ref('int_study_rules') }}
    where
        rule = 'overlaps'
        and study_id in (select studies.study_id from {{ ref('stg_study') }} as studies)
        and term in (select studies.study_id from {{ ref('stg_study') }} as studies)
)

select
    study_id,
    other_study_id
from declared
union
select
    other_study_id as study_id,
    study_id as other_study_id
from declared
