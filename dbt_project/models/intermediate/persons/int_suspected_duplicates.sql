{{ config(tags=['across_studies']) }}

with person_keys as (
    select
        *,
        hash(study_id, patient_id) as patient
    from {{ ref('int_person_keys') }}
),

patients as (
    select
        person_keys.*,
        hash(fields.sex, floor(fields.age_years)) as traits
    from person_keys
    inner join {{ ref('int_patient_fields') }} as fields using (study_id, patient_id)
    where fields.age_bound is null and fields.sex is not null and fields.age_years is not null
),

-- Hashed, because joining millions of calls is faster on numbers than on text.
changes as (
    select
        hash(study_id, samples.patient_id) as patient,
        hash(mutations.gene, coalesce(mutations.protein_change, cast(mutations.start_position as varchar)))
            as change
    from {{ ref('int_mutations') }} as mutations
    inner join {{ ref('int_sample_assays') }} as samples using (study_id, sample_id)
    where
        mutations.is_nonsynonymous
        and mutations.is_called
        and mutations.gene is not null
        and (mutations.protein_change is not null or mutations.start_position is not null)
),

calls as (
    select
        changes.*,
        patients.traits,
        patients.is_global,
        hash(patients.study_id) as study,
        hash(patients.person_key) as person
    from changes
    inner join patients using (patient)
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
),

by_calls as (
    select
        pairs.patient,
        pairs.other_patient,
        pairs.n_identical_calls
    from pairs
    inner join patients as one on pairs.patient = one.patient
    inner join patients as other on pairs.other_patient = other.patient
    where other.is_global or one.study_id < other.study_id
),

-- As with calls, the patient whose ID is local comes first.
by_values as (
    select
        hash(matches.study_id, matches.patient_id) as first_patient,
        hash(matches.other_study_id, matches.other_patient_id) as second_patient,
        if(person_keys.is_global, second_patient, first_patient) as patient,
        if(person_keys.is_global, first_patient, second_patient) as other_patient,
        matches.weight_bits
    from {{ ref('int_clinical_matches') }} as matches
    inner join person_keys using (study_id, patient_id)
    where matches.age_shift = 0 and matches.is_reliable
),

suspects as (
    select
        patient,
        other_patient,
        by_calls.n_identical_calls,
        by_values.weight_bits
    from by_calls
    full join by_values using (patient, other_patient)
),

-- The calls that suspects by value share, which may be too few or too common to have raised suspicion.
calls_in_common as (
    select
        by_values.patient,
        by_values.other_patient,
        count(distinct one.change) as n_identical_calls
    from by_values
    inner join changes as one using (patient)
    inner join changes as other on by_values.other_patient = other.patient and one.change = other.change
    group by all
)

select
    one.study_id,
    one.patient_id,
    other.study_id as other_study_id,
    other.patient_id as other_patient_id,
    coalesce(suspects.n_identical_calls, calls_in_common.n_identical_calls, 0) as n_identical_calls,
    concat_ws(
        ' and ',
        if(suspects.n_identical_calls is null, null, 'calls'),
        if(suspects.weight_bits is null, null, 'clinical values')
    ) as evidence,
    round(suspects.weight_bits, 1) as weight_bits
from suspects
left join calls_in_common using (patient, other_patient)
inner join person_keys as one on suspects.patient = one.patient
inner join person_keys as other on suspects.other_patient = other.patient
