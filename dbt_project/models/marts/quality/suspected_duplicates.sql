with calls as (
    select distinct
        person_keys.study_id,
        person_keys.patient_id,
        person_keys.person_key,
        person_keys.is_global,
        patients.sex,
        floor(patients.age_years) as age,
        mutations.gene || ' ' || coalesce(mutations.protein_change, cast(mutations.start_position as varchar))
            as change
    from {{ ref('mutations') }} as mutations
    inner join {{ ref('int_sample_assays') }} using (study_id, sample_id)
    inner join {{ ref('int_person_keys') }} as person_keys using (study_id, patient_id)
    inner join {{ ref('int_patient_fields') }} as patients using (study_id, patient_id)
    where mutations.is_nonsynonymous and mutations.is_called and patients.age_bound is null
),

carriers as (
    select
        change,
        count(distinct person_key) as n_persons
    from calls
    group by all
)

select
    one.study_id,
    one.patient_id,
    other.study_id as other_study_id,
    other.patient_id as other_patient_id,
    count(*) as n_identical_calls
from calls as one
inner join calls as other using (sex, age, change)
inner join carriers using (change)
-- Two different IDs that hold across studies are two persons. Each pair is listed once.
where
    not one.is_global
    and one.study_id != other.study_id
    and one.person_key != other.person_key
    and (other.is_global or one.study_id < other.study_id)
group by all
-- In large cohorts strangers share two hotspots by chance.
having count(*) >= 3 or (count(*) = 2 and min(carriers.n_persons) <= 5)
