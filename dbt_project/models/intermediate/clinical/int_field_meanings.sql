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
            or try_cast(rules.term as double) = coalesce(
                try_cast(readings.written as double), if(readings.bound is null, readings.numeric_value, null)
            )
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
        first(meaning order by priority, meaning) as best_meaning
    from matches
    group by all
    having best_meaning is distinct from 'unread'
)

select
    readings.* exclude (has_yes_no_digits, is_ambiguous, vocabularies),  -- noqa: RF02
    best_matches.best_meaning as meaning,
    best_matches.value is not null as is_matched
from readings
left join best_matches using (study_id, field, attribute, value)
