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
        first(number_value * months_per_unit order by part != 'months', part) filter (
            months_per_unit is not null
        )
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
            layouts.has_both_days and not layouts.has_statuses,
            records.event_day is not null,
            records.given_event
        ) as event,
        layouts.has_both_days and records.given_event != (records.event_day is not null) as is_in_conflict
    from records
    inner join layouts using (study_id, endpoint)
),

coverage as (
    select
        study_id,
        endpoint,
        count(*) filter (event) as n_events,
        count(*) filter (not event) as n_censored,
        count(months) filter (event) / nullif(n_events, 0) as events_with_time,
        count(months) filter (not event) / nullif(n_censored, 0) as censored_with_time
    from outcomes
    group by all
)

select
    outcomes.study_id,
    outcomes.patient_id,
    outcomes.endpoint,
    outcomes.months,
    outcomes.event,
    case
        -- Times for one outcome alone would draw a curve of only the worst, or only the best.
        when
            coverage.censored_with_time < 0.1
            and coverage.events_with_time >= 0.5
            and coverage.n_censored >= 0.05 * coverage.n_events
            then 'times_only_for_events'
        when coverage.events_with_time = 0 and coverage.censored_with_time >= 0.5 and coverage.n_events >= 10
            then 'times_only_for_censored'
        when outcomes.is_in_conflict then 'status_conflicts_with_dates'
        when outcomes.months is null then 'missing_time'
        when outcomes.months < 0 then 'negative_time'
        when outcomes.event is null then 'missing_status'
    end as exclusion
from outcomes
inner join coverage using (study_id, endpoint)
