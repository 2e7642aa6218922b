with parts as (
    select distinct
        part,
        months_per_unit
    from {{ ref('endpoint_parts') }}
),

part_values as (
    select
        patient_values.*,
        parts.*,
        upper(patient_values.field[:-length(parts.part) - 2]) as endpoint
    from {{ ref('int_patient_values') }} as patient_values
    anti join {{ ref('fields') }} using (field)
    inner join parts on ends_with(patient_values.field, '_' || parts.part)
),

records as (
    select
        study_id,
        patient_id,
        endpoint,
        -- Of several units, the one that the warehouse uses.
        first(number_value * months_per_unit order by part != 'months', part) filter (months_per_unit is not null)
            as given_months,
        any_value(text_value = 'event') filter (part = 'status') as given_event,
        any_value(number_value) filter (part = 'start') as start_day,
        any_value(number_value) filter (part = 'end') as event_day,
        any_value(number_value) filter (part = 'last_contact') as last_contact_day
    from part_values
    group by all
),

layouts as (
    select
        study_id,
        endpoint,
        count(given_event) > 0 as has_statuses,
        count(event_day) > 0 and count(last_contact_day) > 0 as has_both_days
    from records
    group by all
),

outcomes as (
    select
        records.study_id,
        records.patient_id,
        records.endpoint,
        coalesce(
            (coalesce(records.event_day, records.last_contact_day) - records.start_day) / 30.4375,
            records.given_months
        ) as months,
        if(
            layouts.has_both_days and not layouts.has_statuses, records.event_day is not null, records.given_event
        ) as event,
        layouts.has_both_days and records.given_event != (records.event_day is not null) as is_in_conflict
    from records
    inner join layouts using (study_id, endpoint)
),

-- Times that are known only for those with an event would make a curve of the worst outcomes alone.
lopsided as (
    select
        study_id,
        endpoint
    from outcomes
    group by all
    having
        avg(cast(months is not null as integer)) filter (not event) < 0.1
        and avg(cast(months is not null as integer)) filter (event) >= 0.5
        and count(*) filter (not event) >= 0.05 * count(event)
)

select
    outcomes.study_id,
    outcomes.patient_id,
    outcomes.endpoint,
    outcomes.months,
    outcomes.event,
    case
        when lopsided.endpoint is not null then 'times_only_for_events'
        when outcomes.is_in_conflict then 'status_conflicts_with_dates'
        when outcomes.months is null then 'missing_time'
        when outcomes.months < 0 then 'negative_time'
        when outcomes.event is null then 'missing_status'
    end as exclusion
from outcomes
left join lopsided using (study_id, endpoint)
