with records as (
    select * from {{ ref('int_endpoint_parts') }}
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
)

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
