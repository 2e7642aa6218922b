with readings as (
    select
        candidates.*,
        clinical.value,
        clinical.n_values,
        nullif(regexp_extract(clinical.value, patterns.value, 1), '') as kept_part,
        coalesce(kept_part, clinical.value) as text,
        case
            when candidates.kind = 'day' and dates.day is not null then dates.day
            when kept_part is null then clinical.numeric_value
            else {{ number_in('kept_part') }}
        end as numeric_value,
        if(kept_part is null, clinical.bound, {{ bound_in('kept_part') }}) as bound,
        {{ term('text') }} as term
    from {{ ref('int_field_candidates') }} as candidates
    inner join {{ ref('int_clinical_readings') }} as clinical
        on candidates.study_id = clinical.study_id and candidates.attribute = clinical.attribute
    left join {{ ref('int_date_readings') }} as dates
        on clinical.study_id = dates.study_id and clinical.value = dates.value
    left join {{ ref('int_study_rules') }} as patterns
        on
            candidates.study_id = patterns.study_id
            and candidates.field = patterns.field
            and patterns.rule = 'pattern'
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
            lower(rules.term) = lower(readings.text)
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
    where readings.yes_means is not null and regexp_full_match(lower(readings.text), terms.pattern)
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
    -- For speed, plain numbers in a number field are not matched against the terms.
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

-- A column's unit is inferred from its range. A column of only 0 and 1 is a code, not a percentage.
units as (
    select
        study_id,
        field,
        attribute,
        case
            when kind = 'fraction' and max(number) > 1 then 100
            when median(number) > 2 * maximum then coalesce(other_unit, 1)
            when kind != 'percent' or max(number) != max(least(number, 1)) or max(number) = 0 then 1
            when sum(n_values) < 10 or bool_or(contains(value, '%') or is_matched) then 1
            when bool_or(number not in (0, 1)) then 0.01
        end as divisor
    from numbers
    where number is not null
    group by study_id, field, attribute, kind, maximum, other_unit
),

scaled as (
    select
        numbers.* exclude (number),  -- noqa: RF02
        units.divisor,
        if(units.divisor = 1, numbers.number, round(numbers.number / units.divisor, 9)) as number
    from numbers
    left join units using (study_id, field, attribute)
),

understood as (
    select
        *,
        case
            when kind = 'text' and not is_matched then text
            when kind = 'open_category' and not is_matched and regexp_matches(term, '\pL')
                then lower({{ column_key('text') }})
            when kind like '%category' or kind = 'text' then meaning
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
    divisor,
    if(number_value is null, null, number_bound) as bound,
    text_value is not null or number_value is not null as is_understood,
    is_matched and meaning is null as means_unknown
from understood
