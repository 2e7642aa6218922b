{{ config(tags=['across_studies']) }}

{# Comparing all who share a common value would take quadratic time, and such a value tells little. #}
{% set most_patients_with_a_value = 500 %}
{% set most_pairs = 150000 %}

with match_values as (
    select * from {{ ref('int_match_values') }}
    where field not in ('age_years', 'sex', 'cancer_type')
),

precisions as (
    select distinct
        field,
        decimals
    from match_values
),

-- Each value as it would stand in every study that keeps as many decimals or fewer.
rounded as (
    select
        match_values.value_key,
        match_values.n_patients,
        precisions.decimals,
        precisions.decimals = match_values.decimals as is_as_given,
        hash(
            match_values.field, precisions.decimals, studies.is_simulated,
            unnest({{ roundings('match_values.number', 'precisions.decimals') }})
        ) as rounded_value
    from match_values
    inner join precisions
        on match_values.field = precisions.field and match_values.decimals >= precisions.decimals
    inner join {{ ref('int_studies') }} as studies using (study_id)
),

rare_values as (
    select rounded_value from rounded
    group by all
    having sum(n_patients) <= {{ most_patients_with_a_value }}
),

rare as (
    select rounded.* from rounded
    semi join rare_values using (rounded_value)
),

given as (
    select
        study_id,
        patient,
        field,
        age_years,
        hash(study_id, field, number) as value_key
    from {{ ref('int_match_profiles') }}
    unpivot (number for field in (columns(* exclude (study_id, patient, age_years, sex, cancer_type))))
),

members as (
    select
        given.study_id,
        given.patient,
        given.field,
        rare.decimals,
        rare.is_as_given,
        rare.rounded_value,
        unnest({{ roundings('given.age_years', 0) }}) as age
    from given
    inner join rare using (value_key)
),

blocks as (
    select
        rounded_value,
        age,
        count(*) as n_members
    from members
    group by all
),

pairs_by_size as (
    select
        n_members,
        sum(count(*) * n_members * (n_members - 1) / 2) over (order by n_members) as n_pairs_so_far
    from blocks
    group by n_members
),

-- The smallest blocks are taken first. Blocks of two always are, as they cannot outnumber the values.
size_limit as (
    select coalesce(min(n_members) - 1, {{ most_patients_with_a_value }}) as most_members
    from pairs_by_size
    where n_members > 2 and n_pairs_so_far > {{ most_pairs }}
),

small_blocks as (
    select
        blocks.rounded_value,
        blocks.age,
        blocks.n_members < size_limit.most_members as has_room
    from blocks
    cross join size_limit
    where blocks.n_members <= size_limit.most_members
)

select
    members.*,
    small_blocks.has_room
from members
inner join small_blocks using (rounded_value, age)
