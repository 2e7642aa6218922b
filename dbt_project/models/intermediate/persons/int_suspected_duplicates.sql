{{ config(tags=['across_studies']) }}

with patients as (
    select
        person_keys.*,
        hash(fields.sex, floor(fields.age_years)) as traits,
        hash(person_keys.study_id, person_keys.patient_id) as patient
    from {{ ref('int_person_keys') }} as person_keys
    inner join {{ ref('int_patient_fields') }} as fields using (study_id, patient_id)
    where fields.age_bound is null and fields.sex is not null and fields.age_years is not null
),

-- Hashed, because joining millions of calls is faster on numbers than on text.
calls as (
    select
        patients.patient,
        patients.traits,
        patients.is_global,
        hash(patients.study_id) as study,
        hash(patients.person_key) as person,
        hash(mutations.gene, coalesce(mutations.protein_change, cast(mutations.start_position as varchar)))
            as change
    from {{ ref('int_mutations') }} as mutations
    inner join {{ ref('int_sample_assays') }} using (study_id, sample_id)
    inner join patients using (study_id, patient_id)
    where
        mutations.is_nonsynonymous
        and mutations.is_called
        and mutations.gene is not null
        and (mutations.protein_change is not null or mutations.start_position is not null)
),

shared_changes as (
    select
        traits,
        change
    from calls
    group by all
    having min(study) != max(study) and not bool_and(is_global)
),

shared_calls as (
    select distinct calls.* from calls
    semi join shared_changes using (traits, change)
),

carriers as (
    select
        calls.change,
        count(distinct calls.person) as n_persons
    from calls
    semi join shared_changes using (change)
    group by all
),

pairs as (
    select
        one.patient,
        other.patient as other_patient,
        count(*) as n_identical_calls
    from shared_calls as one
    inner join shared_calls as other using (traits, change)
    inner join carriers using (change)
    -- Two different IDs that hold across studies are two persons.
    where not one.is_global and one.study != other.study and one.person != other.person
    group by all
    -- In large cohorts strangers share two hotspots by chance.
    having count(*) >= 3 or (count(*) = 2 and min(carriers.n_persons) <= 5)
)

select
    one.study_id,
    one.patient_id,
    other.study_id as other_study_id,
    other.patient_id as other_patient_id,
    pairs.n_identical_calls
from pairs
inner join patients as one on pairs.patient = one.patient
inner join patients as other on pairs.other_patient = other.patient
where other.is_global or one.study_id < other.study_id
