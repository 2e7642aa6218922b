{{ config(tags=['across_studies']) }}

with match_values as (
    select * from {{ ref('int_match_values') }}
),

ages as (
    select
        study_id,
        patient_id,
        unnest({{ roundings('number', 0) }}) as age
    from match_values
    where field = 'age_years'
),

precisions as (
    select distinct
        field,
        decimals
    from match_values
    where field not in ('age_years', 'sex', 'cancer_type')
),

-- Each value as it would stand in every study that keeps as many decimals or fewer.
rounded as (
    select
        match_values.study_id,
        match_values.patient_id,
        match_values.field,
        precisions.decimals,
        precisions.decimals = match_values.decimals as is_as_given,
        unnest({{ roundings('match_values.number', 'precisions.decimals') }}) as digits
    from match_values
    inner join precisions
        on match_values.field = precisions.field and match_values.decimals >= precisions.decimals
),

members as (
    select
        study_id,
        rounded.field,
        rounded.decimals,
        rounded.is_as_given,
        ages.age,
        hash(study_id, patient_id) as patient,
        hash(rounded.field, rounded.decimals, rounded.digits, studies.is_simulated) as rounded_value
    from rounded
    inner join ages using (study_id, patient_id)
    inner join {{ ref('int_studies') }} as studies using (study_id)
),

-- A value that many of one age share tells little, and comparing them all would take quadratic time.
-- A small warehouse can afford larger blocks.
small_blocks as (
    select
        rounded_value,
        age
    from members
    group by all
    having count(*) <= greatest(10, 500000 / (select count(*) from match_values where match_values.field = 'age_years'))
)

select members.* from members
semi join small_blocks using (rounded_value, age)
