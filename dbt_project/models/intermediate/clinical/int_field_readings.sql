with numbers as (
    select
        *,
        if(is_matched, {{ number_in('meaning') }}, numeric_value) as number,
        if(is_matched, {{ bound_in('meaning') }}, bound) as number_bound
    from {{ ref('int_field_meanings') }}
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
                and bool_and(number in (0, 1, 2, 3) and not is_matched)
                and not bool_or(regexp_matches(text, '[%<>≤≥]'))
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
        when regexp_matches(lower(text), '^([<>≤≥]|pos|low|high|weak|strong)') then true
        else regexp_matches(lower(text), '[0-9]\s*%?\s*(-|–|to|/)\s*[0-9]')
    end as could_bias
from understood
