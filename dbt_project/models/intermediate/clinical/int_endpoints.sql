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
        -- If the time is given in several units, months are preferred.
        first(number_value * months_per_unit order by part != 'months', part) filter (
            months_per_unit is not null
        )
            as given_months,
        any_value(text_value = 'event') filter (part = 'status') as given_event,
        any_value(number_value) filter (part = 'start') as start_day,
        any_value(number_value) filter (part = 'end') as end_day,
        any_value(number_value) filter (part = 'last_contact') as last_contact_day
    from part_values
    group by all
),

starts as (
    select
        sources.study_id,
        upper(sources.field[:-7]) as endpoint,
        bool_or(candidates.priority < 0) as is_named_by_rule,
        min(origins.time_origin) as time_origin
    from {{ ref('int_field_sources') }} as sources
    inner join {{ ref('int_field_candidates') }} as candidates using (study_id, field, attribute)
    left join {{ ref('time_origins') }} as origins
        on regexp_full_match({{ column_key('sources.attribute') }}, origins.pattern)
    where ends_with(sources.field, '_start')
    group by all
),

layouts as (
    select
        records.study_id,
        records.endpoint,
        any_value(starts.time_origin) as start_origin,
        count(records.given_event) > 0 as has_statuses,
        count(records.given_months) > 0 as has_months,
        count(records.end_day) > 0 and count(records.last_contact_day) > 0 as has_both_days,
        -- Only OS may take the last contact as the day of its event. A progression would have come earlier.
        count(records.start_day) > 0
        and (count(records.end_day) > 0 or records.endpoint = 'OS' and count(records.last_contact_day) > 0)
        and (has_both_days or has_statuses)
        and (bool_or(starts.is_named_by_rule) or not has_months) as uses_days
    from records
    left join starts using (study_id, endpoint)
    group by records.study_id, records.endpoint
),

unreadable_ends as (
    select distinct
        clinical.study_id,
        clinical.patient_id,
        unnest(if(readings.field = 'os_end', ['OS', 'PFS'], [upper(readings.field[:-5])])) as endpoint
    from {{ ref('int_field_readings') }} as readings
    semi join {{ ref('int_field_sources') }} using (study_id, field, attribute)
    inner join {{ ref('int_clinical') }} as clinical using (study_id, attribute, value)
    where ends_with(readings.field, '_end') and not readings.is_understood and not readings.means_unknown
),

with_deaths as (
    select
        *,
        -- A death ends progression-free survival too.
        coalesce(end_day, if(
            endpoint = 'PFS' and given_event is not false,
            max(end_day) filter (endpoint = 'OS') over (partition by study_id, patient_id),
            null
        )) as event_day
    from records
),

outcomes as (
    select
        records.study_id,
        records.patient_id,
        records.endpoint,
        if(layouts.uses_days, layouts.start_origin, null) as start_origin,
        layouts.uses_days and layouts.has_both_days as is_told_by_days,
        coalesce(records.event_day, records.last_contact_day) - records.start_day as days,
        coalesce(if(layouts.uses_days, days / 30.4375, null), records.given_months) as months,
        if(is_told_by_days and not layouts.has_statuses, records.event_day is not null, records.given_event)
            as event,
        is_told_by_days and records.given_event != (records.event_day is not null) as is_in_conflict,
        layouts.uses_days and unreadable_ends.patient_id is not null as has_unreadable_day
    from with_deaths as records
    inner join layouts using (study_id, endpoint)
    left join unreadable_ends using (study_id, patient_id, endpoint)
    where layouts.uses_days or layouts.has_statuses or layouts.has_months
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
    outcomes.start_origin,
    case
        -- A curve would be biased if only the events, or only the censored patients, had times.
        when
            coverage.censored_with_time < 0.1
            and coverage.events_with_time >= 0.5
            and coverage.n_censored >= 0.05 * coverage.n_events
            then 'times_only_for_events'
        when coverage.events_with_time = 0 and coverage.censored_with_time >= 0.5 and coverage.n_events >= 10
            then 'times_only_for_censored'
        when outcomes.has_unreadable_day then 'unreadable_date'
        when outcomes.is_in_conflict then 'status_conflicts_with_dates'
        when outcomes.months is null then 'missing_time'
        when outcomes.months < 0 then 'negative_time'
        when outcomes.months > 1200 then 'implausible_time'
        when outcomes.event is null then 'missing_status'
    end as exclusion
from outcomes
inner join coverage using (study_id, endpoint)
