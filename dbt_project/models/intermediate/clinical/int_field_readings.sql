with readings as (
    select
        *,
        -- Beside a 2 and no 0, a 1 is as likely to mean no as yes.
        name_tells_codes and (
            bool_or(numeric_value = 0) over own_column
            or not coalesce(bool_or(numeric_value = 2) over own_column, false)
        ) as has_yes_no_digits,
        -- Beside RECIST's categories, NR may be "not reported" as well as "no response".
        (term = 'nr' and bool_or(term in ('sd', 'pd')) over own_column)
        -- Where PD-L1 is only high or low, the low include the negative.
        or (
            field = 'pdl1_category' and term = 'low' and sum(n_values) over own_column >= 10
            and bool_and(term in ('low', 'high')) over own_column
        ) as is_ambiguous,
        -- Where no number is other than 0, 1 or 2, these are codes, as for early and late.
        field in ('stage', 'ldh_ratio') and numeric_value is not null
        and bool_and(numeric_value in (0, 1, 2)) over own_column as is_bare_code,
        case
            when vocabulary != 'status' then [vocabulary]
            when field in ('os_status', 'dss_status') then ['status', 'death_status', field]
            else ['status', 'progression_status', field]
        end as vocabularies
    from {{ ref('int_field_texts') }}
    window own_column as (partition by study_id, field, attribute)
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
            lower(rules.term) in (lower(readings.written), lower(readings.text))
            or try_cast(rules.term as double)
            = coalesce(try_cast(readings.written as double), if(readings.bound is null, readings.numeric_value, null))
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
    where
        readings.yes_means is not null
        and (readings.numeric_value is null or readings.has_yes_no_digits)
        and regexp_full_match(lower(readings.text), terms.pattern)
    union all
    select
        readings.study_id,
        readings.field,
        readings.attribute,
        readings.value,
        5 as priority,
        if(readings.field = 'regimen', drugs.regimen, drugs.had_immunotherapy) as meaning
    from readings
    inner join {{ ref('int_drug_readings') }} as drugs using (study_id, text)
    where readings.field in ('had_immunotherapy', 'regimen') and drugs.had_immunotherapy is not null
    union all
    select
        readings.study_id,
        readings.field,
        readings.attribute,
        readings.value,
        terms.priority,
        if(
            contains(terms.meaning, chr(92)),
            regexp_replace(readings.term, '^(?:' || terms.pattern || ')$', terms.meaning),
            terms.meaning
        ) as meaning
    from readings
    inner join {{ ref('field_terms') }} as terms
        on terms.vocabulary = 'any' or list_contains(readings.vocabularies, terms.vocabulary)
    -- For speed, plain numbers in a number field are not matched against the terms.
    where
        (readings.kind like '%category' or readings.numeric_value is null or readings.bound is not null)
        and not readings.is_ambiguous
        and not readings.is_bare_code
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
    having first(matches.meaning order by priority, matches.meaning) is distinct from 'unread'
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

-- A column's unit is inferred from its range. A measurement that is only ever 0, 1, 2 or 3 is a code.
units as (
    select
        study_id,
        field,
        attribute,
        case
            when
                field in ('age_years', 'tmb_per_mb', 'nlr', 'albumin_g_per_dl', 'pack_years', 'pdl1_percent')
                and sum(n_values) >= 10 and max(number) > 0
                and bool_and(number in (0, 1, 2, 3) and not is_matched and not regexp_matches(text, '[%<>≤≥]'))
                then null
            when kind = 'fraction' and max(number) > 1 then 100
            when median(number) > 2 * maximum then coalesce(other_unit, 1)
            when kind != 'percent' or max(number) != max(least(number, 1)) or max(number) = 0 then 1
            when sum(n_values) < 10 or bool_or(contains(value, '%') or is_matched) then 1
            else 0.01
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
            when kind like '%category' or kind in ('text', 'no_unit') then null
            when is_bare_code and not is_matched then null
            when number_bound is not null and kind not in ('bounded_number', 'percent') then null
            when field in ('ecog', 'line_of_therapy', 'prior_lines') and number != floor(number) then null
            when number between coalesce(minimum, number) and coalesce(maximum, number) then number
        end as number_value
    from scaled
)

select
    study_id,
    field,
    attribute,
    priority,
    kind,
    vocabulary,
    value,
    written,
    n_values,
    text_value,
    number_value,
    divisor,
    kind = 'open_category' and not is_matched and text_value is not null as is_kept_as_written,
    if(number_value is null, null, number_bound) as bound,
    text_value is not null or number_value is not null as is_understood,
    (is_matched and meaning is null)
    -- A plain score reaches the category by way of pdl1_percent.
    or (field = 'pdl1_category' and not is_matched and numeric_value is not null) as means_unknown,
    -- Whether those who have this value would be a selected group, if it were left unknown.
    not is_understood and not means_unknown and case
        when field in ('sample_type', 'sample_timing', 'had_immunotherapy', 'regimen') then false
        when kind in ('category', 'day') or vocabulary != field then true
        -- The other lines may count from 0 too.
        when field = 'line_of_therapy' and numeric_value = 0 then true
        else regexp_matches(lower(text), '[0-9]\s*%?\s*(-|–|to|/)\s*[0-9]|^[<>≤≥]|^(pos|low|high|weak|strong)')
    end as could_bias
from understood
