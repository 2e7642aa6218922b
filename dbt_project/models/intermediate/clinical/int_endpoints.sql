{% set longest_months = 80 * 12 %}

with unreadable_ends as (
    select
        clinical.study_id,
        clinical.patient_id,
        ends.endpoint,
        bool_and(readings.means_unknown) as is_said_unknown
    from {{ ref('int_field_readings') }} as readings
    semi join {{ ref('int_field_sources') }} using (study_id, field, attribute)
    inner join {{ ref('int_clinical') }} as clinical using (study_id, attribute, value)
    cross join
        unnest(if(readings.field = 'os_end', ['OS', 'PFS'], [upper(readings.field[:-5])])) as ends (endpoint)
    where
        ends_with(readings.field, '_end') and not readings.is_understood
        -- A date of death that reads `unknown` is not one that reads `alive`.
        and (not readings.means_unknown or regexp_matches(lower(readings.value), 'unk|missing'))
    group by all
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
    from {{ ref('int_endpoint_parts') }} as records
    inner join {{ ref('int_endpoint_layouts') }} as layouts using (study_id, endpoint)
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
        records.end_day is not null as has_end_day,
        unreadable_ends.patient_id is not null
        and not (unreadable_ends.is_said_unknown and records.has_statuses) as has_unreadable_end,
        records.uses_days
        and (has_unreadable_end or records.has_withheld_days or records.has_withheld_deaths)
            as has_unreadable_day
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
        count(months) filter (not event) / nullif(n_censored, 0) as censored_with_time,
        count(months) filter (event is null) >= greatest(2, 0.1 * count(months)) as lacks_many_statuses,
        count(*) filter (months > {{ longest_months }}) >= greatest(2, 0.02 * count(months)) as has_other_unit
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
    outcomes.has_end_day,
    case
        -- A curve would be biased if only the events, or only the censored patients, had times.
        when
            coverage.censored_with_time < 0.1
            and coverage.events_with_time >= 0.5
            and coverage.n_censored >= 0.05 * coverage.n_events
            then 'times_only_for_events'
        when coverage.events_with_time < 0.1 and coverage.censored_with_time >= 0.5 and coverage.n_events >= 2
            then 'times_only_for_censored'
        -- So it would if only the events were marked, and the others left blank.
        when coverage.lacks_many_statuses and (coverage.n_events = 0) != (coverage.n_censored = 0)
            then 'status_of_one_kind'
        when coverage.has_other_unit then 'implausible_unit'
        when outcomes.has_unreadable_day then 'unreadable_date'
        when outcomes.is_in_conflict then 'status_conflicts_with_dates'
        when outcomes.months is null then 'missing_time'
        when outcomes.months < 0 then 'negative_time'
        when outcomes.months > {{ longest_months }} then 'implausible_time'
        when outcomes.event is null then 'missing_status'
    end as exclusion
from outcomes
inner join coverage using (study_id, endpoint)
