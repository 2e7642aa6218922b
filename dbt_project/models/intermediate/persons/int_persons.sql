{{ config(tags=['across_studies']) }}

with person_keys as (
    select * from {{ ref('int_person_keys') }}
),

declared as (
    select
        person_keys.person_key as one,
        min(person_keys.person_key) over (partition by links.link_id) as other
    from {{ ref('stg_settings_person_links') }} as links
    inner join person_keys using (study_id, patient_id)
),

suspected as (
    select
        first_keys.person_key as one,
        second_keys.person_key as other
    from {{ ref('int_suspected_duplicates') }} as pairs
    inner join person_keys as first_keys using (study_id, patient_id)
    inner join person_keys as second_keys
        on pairs.other_study_id = second_keys.study_id and pairs.other_patient_id = second_keys.patient_id
),

same_person as (
    select * from declared
    union
    select suspected.*
    from suspected
    inner join {{ ref('stg_settings_options') }} as options
        on options.name = 'link_suspected_duplicates' and options.value = 'true'
),

perhaps_same_person as (
    select * from declared
    union
    select * from suspected
),

persons as (
    {{ connected_groups('same_person') }}
),

split_groups as (
    {{ connected_groups('perhaps_same_person') }}
)

select
    person_keys.study_id,
    person_keys.patient_id,
    coalesce(persons.root, person_keys.person_key) as person_id,
    coalesce(split_groups.root, person_keys.person_key) as split_group
from person_keys
left join persons on person_keys.person_key = persons.node
left join split_groups on person_keys.person_key = split_groups.node
