with readings as (
    select
        study_id,
        attribute,
        value,
        count(*) as n_values
    from {{ ref('int_clinical') }}
    where value is not null
    group by all
),

-- `1,234` can be either of two numbers, so the other values of its column decide.
comma_use as (
    select
        study_id,
        attribute,
        bool_or(regexp_full_match(value, '[<>=\s-]*(0,[0-9]+|[0-9]+,([0-9]{1,2}|[0-9]{4,}))\s*%?'))
        and not bool_or(contains(value, '.')) as has_decimal_commas
    from readings
    group by all
),

with_points as (
    select
        readings.*,
        replace(if(comma_use.has_decimal_commas, replace(readings.value, ',', '.'), readings.value), '−', '-')
            as number_text
    from readings
    inner join comma_use using (study_id, attribute)
)

select
    study_id,
    attribute,
    value,
    n_values,
    {{ number_in('number_text') }} as numeric_value,
    if(numeric_value is null, null, {{ bound_in('number_text') }}) as bound
from with_points
