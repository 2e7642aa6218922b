{{ config(tags=['across_studies']) }}

with samples_of_others as (
    select
        links.study_id,
        links.patient_id,
        min(subjects.patient_id) as other_patient_id
    from {{ ref('stg_patient_links') }} as links
    inner join {{ ref('stg_subjects') }} as subjects
        on links.other_study_id = subjects.study_id and links.sample_id = subjects.sample_id
    group by all
),

-- A table with a Study ID column lists patients of that study, by their IDs or by those of their samples.
links as (
    select
        links.study_id,
        links.patient_id,
        min(links.other_study_id) as other_study_id,
        min(coalesce(samples_of_others.other_patient_id, links.other_patient_id)) as other_patient_id
    from {{ ref('stg_patient_links') }} as links
    left join samples_of_others using (study_id, patient_id)
    group by all
),

origins as (
    select
        patients.study_id,
        patients.patient_id,
        coalesce(links.other_study_id, patients.study_id) as home_study_id,
        coalesce(links.other_patient_id, patients.patient_id) as home_patient_id
    from {{ ref('int_patient_fields') }} as patients
    left join links using (study_id, patient_id)
)

select
    origins.study_id,
    origins.patient_id,
    origins.home_study_id,
    patterns.issuer is not null as is_global,
    coalesce(
        right(upper(origins.home_patient_id), patterns.length),
        origins.home_study_id || ':' || origins.home_patient_id
    ) as person_key
from origins
left join
    {{ ref('person_id_patterns') }} as patterns
    on upper(origins.home_patient_id) glob patterns.pattern
