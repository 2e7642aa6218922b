{{ config(tags=['across_studies']) }}

with patients_with_calls as (
    select
        study_id,
        samples.patient_id
    from {{ ref('int_mutations') }} as mutations
    inner join {{ ref('int_sample_assays') }} as samples using (study_id, sample_id)
    where mutations.is_nonsynonymous and mutations.is_called
    group by all
    having count(*) >= 2
),

studies as (
    select
        study_id,
        any_value(studies.is_simulated) as is_simulated,
        count(*) as n_patients,
        bool_and(person_keys.is_global) as has_global_ids,
        -- The study whose IDs all these patients have: itself, unless it is a table linked to another.
        if(count(distinct person_keys.home_study_id) = 1, min(person_keys.home_study_id), null)
            as home_study_id,
        2 * count_if(
            patients_with_calls.patient_id is not null
            and fields.sex is not null and fields.age_years is not null and fields.age_bound is null
        ) > count(*) as has_calls
    from {{ ref('int_person_keys') }} as person_keys
    inner join {{ ref('int_patient_fields') }} as fields using (study_id, patient_id)
    inner join {{ ref('int_studies') }} as studies using (study_id)
    left join patients_with_calls using (study_id, patient_id)
    group by all
),

-- How much a value tells on average, at each precision.
fields as (
    select
        study_id,
        match_values.field,
        any_value(match_values.decimals) as decimals,
        any_value(match_values.n_known) as n_known,
        any_value(match_values.n_known / studies.n_patients) as share_known,
        [
            {% for decimals in [0, 1, 2] %}
                weighted_avg(
                    log2(match_values.n_known / match_values.n_{{ decimals }}), match_values.n_patients
                ),
            {% endfor %}
        ] as rarity_bits
    from {{ ref('int_match_values') }} as match_values
    inner join studies using (study_id)
    group by all
),

-- The precisions at which most of a study's patients are in a block that could hold their second record too.
searched as (
    select
        study_id,
        field,
        list(decimals) as searched_decimals
    from (
        select
            study_id,
            blocks.field,
            blocks.decimals
        from {{ ref('int_match_blocks') }} as blocks
        inner join studies using (study_id)
        where blocks.has_room
        group by all
        having 2 * count(distinct blocks.patient) > any_value(studies.n_patients)
    )
    group by all
),

searched_fields as (
    select
        fields.*,
        searched.searched_decimals
    from fields
    left join searched using (study_id, field)
),

shared_fields as (
    select
        one.study_id,
        other.study_id as other_study_id,
        least(one.decimals, other.decimals) as shared_decimals,
        one.share_known * other.share_known as share_compared,
        if(one.n_known > other.n_known, one.rarity_bits, other.rarity_bits)[shared_decimals + 1] as bits,
        {{ agreement_chance('one.field') }} as chance,
        shared_decimals in one.searched_decimals and shared_decimals in other.searched_decimals as is_searched
    from searched_fields as one
    inner join searched_fields as other on one.field = other.field and one.study_id < other.study_id
),

-- The weight that two records of one person would have on average.
expected_weights as (
    select
        study_id,
        other_study_id,
        sum(share_compared * (chance * greatest(0, bits + log2(chance)) + (1 - chance) * log2(1 - chance)))
            as weight_bits
    from shared_fields
    group by all
    having bool_or(is_searched)
),

controls as (
    select distinct
        study_id,
        other_study_id,
        n_expected_false,
        is_reliable
    from {{ ref('int_clinical_matches') }}
),

suspects as (
    select
        least(pairs.study_id, pairs.other_study_id) as study_id,
        greatest(pairs.study_id, pairs.other_study_id) as other_study_id,
        count(*) as n_suspected
    from {{ ref('int_suspected_duplicates') }} as pairs
    group by all
),

pairs as (
    select
        one.study_id,
        other.study_id as other_study_id,
        one.is_simulated != other.is_simulated as is_one_simulated,
        (one.has_global_ids and other.has_global_ids) or one.home_study_id = other.home_study_id as has_ids,
        one.has_calls and other.has_calls as has_calls,
        {{ weight_needed('one.n_patients', 'other.n_patients') }} as weight_needed
    from studies as one
    inner join studies as other on one.study_id < other.study_id
),

judged as (
    select
        pairs.*,
        controls.n_expected_false,
        expected_weights.weight_bits > pairs.weight_needed and controls.is_reliable is not false as has_values
    from pairs
    left join expected_weights using (study_id, other_study_id)
    left join controls using (study_id, other_study_id)
)

select
    study_id,
    other_study_id,
    case
        when judged.is_one_simulated then 'not needed'
        when judged.has_ids then 'IDs'
        when judged.has_calls and judged.has_values then 'calls and clinical values'
        when judged.has_calls then 'calls'
        when judged.has_values then 'clinical values'
    end as checked_by,
    coalesce(suspects.n_suspected, 0) as n_suspected,
    coalesce(judged.n_expected_false, if(checked_by like '%clinical values', 0, null)) as n_expected_false
from judged
left join suspects using (study_id, other_study_id)
