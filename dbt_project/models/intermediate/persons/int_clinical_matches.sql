{{ config(tags=['across_studies']) }}

{# Record linkage after Fellegi and Sunter (1969), with weights for each value's frequency. #}
{% set fields = [
    'age_years', 'sex', 'cancer_type', 'pack_years', 'albumin_g_per_dl', 'nlr', 'tmb_per_mb', 'pdl1_percent',
    'os_months', 'pfs_months'
] %}

with person_keys as (
    select
        *,
        hash(study_id, patient_id) as patient,
        count(*) over (partition by study_id) as n_patients
    from {{ ref('int_person_keys') }}
),

blocks as (
    select
        blocks.patient,
        blocks.rounded_value,
        blocks.age,
        blocks.is_as_given,
        blocks.study_id,
        person_keys.is_global
    from {{ ref('int_match_blocks') }} as blocks
    inner join person_keys using (patient)
),

-- The control: with one side's ages shifted, only strangers can match.
shifted as (
    select
        *,
        unnest([0, -3, 3]) as age_shift
    from blocks
),

candidates as (
    select distinct
        one.patient,
        other.patient as other_patient,
        one.age_shift
    from shifted as one
    inner join blocks as other
        on one.rounded_value = other.rounded_value and one.age + one.age_shift = other.age
    where
        one.study_id < other.study_id
        and (one.is_as_given or other.is_as_given)
        -- Two different IDs that hold across studies are two persons.
        and not (one.is_global and other.is_global)
),

compared_patients as (
    select patient from candidates
    union
    select other_patient from candidates
),

{% for field in fields %}
    {{ field }}_values as (
        select * from {{ ref('int_match_values') }}
        where field = '{{ field }}'
    ),
{% endfor %}

profiles as (
    select
        {% for field in fields %}
            {
                'number': {{ field }}_values.number, 'decimals': {{ field }}_values.decimals,
                'n_known': {{ field }}_values.n_known, 'n_0': {{ field }}_values.n_0,
                'n_1': {{ field }}_values.n_1, 'n_2': {{ field }}_values.n_2
            } as {{ field }},
        {% endfor %}
        given.patient
    from {{ ref('int_match_profiles') }} as given
    semi join compared_patients using (patient)
    {% for field in fields %}
        left join {{ field }}_values
            on hash(given.study_id, '{{ field }}', given.{{ field }}) = {{ field }}_values.value_key
    {% endfor %}
),

compared as (
    select
        candidates.*,
        {% for field in fields %}
            {{ match_weight(field) }} as {{ field }}_weight,
        {% endfor %}
        -- Progression is often dated by the death or the last visit, and then adds nothing to it.
        abs(one.os_months.number - one.pfs_months.number) < 0.1
        or abs(other.os_months.number - other.pfs_months.number) < 0.1 as is_one_time
    from candidates
    inner join profiles as one using (patient)
    inner join profiles as other on candidates.other_patient = other.patient
),

weighed as (
    select
        patient,
        other_patient,
        age_shift,
        if(
            is_one_time,
            -greatest(least(coalesce(os_months_weight, 0), coalesce(pfs_months_weight, 0)), 0),
            0
        )
        {% for field in fields %}
            + coalesce({{ field }}_weight, 0)
        {% endfor %}
            as weight_bits
    from compared
),

best_matches as (
    select
        one.study_id,
        one.patient_id,
        other.study_id as other_study_id,
        other.patient_id as other_patient_id,
        weighed.age_shift,
        weighed.weight_bits,
        one.person_key = other.person_key as is_linked,
        weighed.weight_bits > {{ weight_needed('one.n_patients', 'other.n_patients') }} as is_strong
    from weighed
    inner join person_keys as one using (patient)
    inner join person_keys as other on weighed.other_patient = other.patient
    -- Below this, strangers are likelier even if the whole of the smaller study is in the larger.
    where weighed.weight_bits > log2(greatest(one.n_patients, other.n_patients))
    -- A patient is in a study once, so each must be the other's best match.
    qualify
        weighed.weight_bits = greatest(
            max(weighed.weight_bits) over (partition by one.patient, other.study_id, weighed.age_shift),
            max(weighed.weight_bits) over (partition by other.patient, one.study_id, weighed.age_shift)
        )
),

-- The share of false matches among those of this weight or more.
-- The added 1 keeps a lucky control from counting.
controlled as (
    select
        *,
        (1 + count_if(age_shift != 0) over as_heavy / 2)
        / count_if(age_shift = 0) over as_heavy as share_false
    from best_matches
    where not is_linked
    window as_heavy as (partition by study_id, other_study_id order by weight_bits desc)
),

accepted as (
    select * from controlled
    qualify
        is_strong
        or weight_bits
        >= min(weight_bits) filter (share_false <= 0.1) over (partition by study_id, other_study_id)
)

select
    study_id,
    patient_id,
    other_study_id,
    other_patient_id,
    age_shift,
    weight_bits,
    count_if(age_shift != 0) over studies / 2 as n_expected_false,
    -- Where strangers match often, the fields depend on each other and the weights mean too little.
    n_expected_false <= greatest(1, 0.2 * count_if(age_shift = 0) over studies) as is_reliable
from accepted
window studies as (partition by study_id, other_study_id)
