with readings as (
    select
        candidates.*,
        clinical.value,
        clinical.n_values,
        clinical.numeric_value,
        clinical.bound,
        {{ term('clinical.value') }} as term
    from {{ ref('int_field_candidates') }} as candidates
    inner join {{ ref('int_clinical_readings') }} as clinical using (study_id, attribute)
),

matches as (
    select
        readings.study_id,
        readings.field,
        readings.attribute,
        readings.value,
        -2 as priority,
        rules.value as meaning
    from readings
    inner join {{ ref('int_study_rules') }} as rules using (study_id, field)
    where
        rules.rule = 'value'
        and (
            lower(rules.term) = lower(readings.value)
            or try_cast(rules.term as double) = readings.numeric_value
        )
    union all
    select
        readings.study_id,
        readings.field,
        readings.attribute,
        readings.value,
        -1 as priority,
        if(terms.meaning = 'yes', readings.yes_means, readings.no_means) as meaning
    from readings
    inner join {{ ref('field_terms') }} as terms on terms.vocabulary = 'yes_no'
    where readings.yes_means is not null and regexp_full_match(lower(readings.value), terms.pattern)
    union all
    select
        readings.study_id,
        readings.field,
        readings.attribute,
        readings.value,
        terms.priority,
        terms.meaning
    from readings
    inner join {{ ref('field_terms') }} as terms on terms.vocabulary in (readings.vocabulary, 'any')
    -- Most values of a number field are numbers, which no term needs to be tried on.
    where
        (readings.kind like '%category' or readings.numeric_value is null or readings.bound is not null)
        and regexp_full_match(readings.term, terms.pattern)
),

best_matches as (
    select
        study_id,
        field,
        attribute,
        value,
        true as is_matched,
        first(meaning order by priority, meaning) as meaning
    from matches
    group by all
),

numbers as (
    select
        readings.*,
        best_matches.meaning,
        coalesce(best_matches.is_matched, false) as is_matched,
        if(
            best_matches.is_matched, {{ number_in('best_matches.meaning') }}, readings.numeric_value
        ) as number,
        if(best_matches.is_matched, {{ bound_in('best_matches.meaning') }}, readings.bound) as number_bound
    from readings
    left join best_matches using (study_id, field, attribute, value)
),

scaled as (
    select
        * exclude (number),
        number
        / if(kind = 'fraction' and max(number) over (partition by study_id, field, attribute) > 1, 100, 1)
            as number
    from numbers
),

understood as (
    select
        *,
        case
            when kind = 'text' and not is_matched then value
            when kind = 'open_category' and not is_matched and regexp_matches(term, '\pL')
                then lower({{ column_key('value') }})
            when kind like '%category' then meaning
        end as text_value,
        case
            when kind like '%category' or kind = 'text' then null
            when number_bound is not null and kind != 'bounded_number' then null
            when number between coalesce(minimum, number) and coalesce(maximum, number) then number
        end as number_value
    from scaled
)

select
    study_id,
    field,
    attribute,
    priority,
    value,
    n_values,
    text_value,
    number_value,
    if(number_value is null, null, number_bound) as bound,
    text_value is not null or number_value is not null as is_understood,
    is_matched and meaning is null as means_unknown
from understood
