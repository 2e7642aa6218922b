with written as (
    select
        readings.study_id,
        readings.value
    from {{ ref('int_clinical_readings') }} as readings
    inner join {{ ref('int_field_candidates') }} as candidates using (study_id, attribute)
    where candidates.kind = 'day'
    union
    select
        study_id,
        unnest([start_date, stop_date]) as value
    from {{ ref('stg_treatments') }}
),

texts as (
    select
        study_id,
        value,
        -- Without a time of day.
        regexp_replace(value, '[ T][0-9]{1,2}:[0-9]{2}.*$', '') as text
    from written
    where value is not null
),

readings as (
    select
        study_id,
        value,
        contains(text, '.') as has_dots,
        trim(regexp_replace(regexp_replace(text, '([0-9])(st|nd|rd|th)', '\1'), '[-/., ]+', ' ', 'g'))
            as spaced,
        regexp_matches(spaced, ' [0-9]{4}$') as has_century,
        case
            when regexp_full_match(spaced, '(19|20)[0-9]{6}') then try_strptime(spaced, '%Y%m%d')
            when regexp_matches(spaced, '^[0-9]{4} ') then try_strptime(spaced, ['%Y %m %d', '%Y %b %d'])
            when has_century
                then try_strptime(spaced, ['%d %b %Y', '%d %B %Y', '%b %d %Y', '%B %d %Y', '%d%b %Y'])
            else try_strptime(spaced, ['%d %b %y', '%d %B %y', '%b %d %y', '%d%b%Y'])
        end as plain,
        if(has_century, try_strptime(spaced, '%d %m %Y'), try_strptime(spaced, '%d %m %y')) as day_first,
        if(has_century, try_strptime(spaced, '%m %d %Y'), try_strptime(spaced, '%m %d %y')) as month_first
    from texts
),

-- 01/02/2020 is read the one way that fits all of its study's dates. Dots are only written day first.
orders as (
    select
        readings.study_id,
        case
            when any_value(rules.value) is not null then any_value(rules.value)
            when count(readings.day_first) > count(readings.month_first) then 'day_first'
            when count(readings.month_first) > count(readings.day_first) then 'month_first'
            when bool_and(readings.has_dots) then 'day_first'
        end as date_order,
        any_value(rules.value) is null
        and bool_or(readings.day_first is null) and bool_or(readings.month_first is null) as is_mixed
    from readings
    left join {{ ref('int_study_rules') }} as rules
        on readings.study_id = rules.study_id and rules.rule = 'date_order'
    where readings.plain is null and coalesce(readings.day_first, readings.month_first) is not null
    group by readings.study_id
),

dated as (
    select
        readings.*,
        case
            when readings.plain is not null then readings.plain
            when orders.is_mixed then null
            when orders.date_order = 'month_first' then readings.month_first
            when orders.date_order = 'day_first' or readings.day_first = readings.month_first
                then readings.day_first
        end as moment
    from readings
    left join orders using (study_id)
)

select
    study_id,
    value,
    -- Days since the epoch of spreadsheets, so that one column can mix their day numbers with dates.
    date_diff('day', date '1899-12-30', cast(moment as date)) as day,
    moment is null and coalesce(day_first, month_first) is not null as is_ambiguous
from dated
