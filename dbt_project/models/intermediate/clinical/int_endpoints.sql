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
        bool_and(part = 'days') filter (months_per_unit is not null) as is_given_in_days,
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
        on
            regexp_full_match(
                {{ column_key('sources.attribute') }}, {{ name_pattern('origins.pattern') }}
            )
    where ends_with(sources.field, '_start')
    group by all
),

endpoint_columns as (
    select
        sources.study_id,
        upper(sources.field[:-length(candidates.vocabulary) - 2]) as endpoint,
        bool_or(candidates.vocabulary = 'end' and candidates.priority < 0) as has_named_end,
        bool_or(
            candidates.vocabulary in ('end', 'last_contact') and contains(upper(sources.attribute), 'DAYS')
        ) as has_days_to,
        bool_or(candidates.kind = 'day' and sources.is_withheld) as has_withheld_days,
        -- A column such as `progressed` says nothing of deaths, unlike PFS_STATUS.
        bool_or(
            sources.field = 'pfs_status'
            and regexp_matches(upper(sources.attribute), 'PROGRESS|^PD$')
            and not regexp_matches(upper(sources.attribute), 'FREE|PFS|DEATH')
        ) as is_progression_only
    from {{ ref('int_field_sources') }} as sources
    inner join {{ ref('int_field_candidates') }} as candidates using (study_id, field, attribute)
    where candidates.vocabulary != candidates.field
    group by all
),

layouts as (
    select
        records.study_id,
        records.endpoint,
        bool_or(endpoint_columns.is_progression_only) as is_progression_only,
        -- Days to death count from day 0, and not from a date. As a date, day 20000 is in 1954.
        max(greatest(records.end_day, records.last_contact_day)) < 20000 and if(
            count(starts.study_id) = 0,
            bool_or(endpoint_columns.has_days_to or endpoint_columns.has_named_end),
            bool_or(endpoint_columns.has_days_to) and min(records.start_day) >= 20000
        ) is true as counts_from_zero,
        if(counts_from_zero, null, any_value(starts.time_origin)) as start_origin,
        bool_or(endpoint_columns.has_withheld_days) as has_withheld_days,
        count(records.given_event) > 0 as has_statuses,
        count(records.given_months) > 0 as has_months,
        count(records.end_day) > 0 and count(records.last_contact_day) > 0 as has_both_days,
        -- Only OS may take the last contact as the day of its event. A progression would have come earlier.
        (count(records.start_day) > 0 or counts_from_zero is true)
        and (count(records.end_day) > 0 or records.endpoint = 'OS' and count(records.last_contact_day) > 0)
        and (has_both_days or has_statuses)
        and (
            bool_or(starts.is_named_by_rule) is true or not has_months
        ) as uses_days
    from records
    left join starts using (study_id, endpoint)
    inner join endpoint_columns using (study_id, endpoint)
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

withheld_deaths as (
    select study_id from {{ ref('int_field_sources') }}
    where field = 'os_end' and is_withheld
),

with_deaths as (
    select
        records.*,
        layouts.* exclude (study_id, endpoint),  -- noqa: RF02
        -- A death ends progression-free survival too.
        coalesce(records.end_day, if(
            records.endpoint = 'PFS' and (records.given_event is not false or layouts.is_progression_only),
            max(records.end_day) filter (records.endpoint = 'OS') over patient,
            null
        )) as event_day,
        records.endpoint = 'PFS' and withheld_deaths.study_id is not null as has_withheld_deaths
    from records
    inner join layouts using (study_id, endpoint)
    left join withheld_deaths using (study_id)
    window patient as (partition by records.study_id, records.patient_id)
),

outcomes as (
    select
        records.study_id,
        records.patient_id,
        records.endpoint,
        records.uses_days or records.is_given_in_days as is_in_days,
        records.is_progression_only,
        if(records.uses_days, records.start_origin, null) as start_origin,
        records.uses_days and records.has_both_days as is_told_by_days,
        records.uses_days and not records.given_event
        and records.end_day is null and records.event_day is not null as is_ended_by_death,
        coalesce(records.event_day, records.last_contact_day)
        - if(records.counts_from_zero, 0, records.start_day) as days,
        coalesce(if(records.uses_days, days / 30.4375, null), records.given_months) as months,
        case
            when is_ended_by_death then true
            when is_told_by_days and not records.has_statuses then records.event_day is not null
            else records.given_event
        end as event,
        is_told_by_days and event != (records.event_day is not null) as is_in_conflict,
        records.uses_days and (
            unreadable_ends.patient_id is not null or records.has_withheld_days or records.has_withheld_deaths
        ) as has_unreadable_day
    from with_deaths as records
    left join unreadable_ends using (study_id, patient_id, endpoint)
    where records.uses_days or records.has_statuses or records.has_months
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
    outcomes.is_in_days,
    outcomes.is_progression_only,
    outcomes.is_ended_by_death,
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
