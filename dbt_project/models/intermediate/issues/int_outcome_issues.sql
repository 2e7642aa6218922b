with reasons (exclusion, severity, reason) as (
    values
    ('times_only_for_events', 'warning', 'it has times only for patients with an event'),
    ('times_only_for_censored', 'warning', 'it has times only for patients without an event'),
    ('status_of_one_kind', 'warning', 'its status has one value, and is otherwise blank. Fill in the blanks'),
    ('implausible_unit', 'warning', 'several of its times are over 80 years, so its unit may be wrong'),
    ('status_conflicts_with_dates', 'warning', 'the status contradicts the day of the event'),
    ('negative_time', 'warning', 'the time is negative'),
    ('implausible_time', 'warning', 'the time is over 80 years, so its unit may be wrong'),
    ('unreadable_date', 'warning', 'a date is not understood'),
    ('missing_time', 'note', 'the time is missing'),
    ('missing_status', 'note', 'the status is missing or not understood')
),

excluded_endpoints as (
    select
        endpoints.study_id,
        endpoints.exclusion as kind,
        format(
            '{} is left out for {} of the patients ({}): {}.',
            endpoints.endpoint, count(*), {{ examples('endpoints.patient_id') }}, reasons.reason
        ) as detail,
        reasons.severity,
        if(count(*) = 1, any_value(endpoints.patient_id), null) as patient_id,
        count(*) as n_affected,
        case
            when endpoints.exclusion = 'implausible_unit'
                then format('--map COLUMN={}_UNIT', lower(endpoints.endpoint))
        end as remedy
    from {{ ref('int_endpoints') }} as endpoints
    inner join reasons using (exclusion)
    group by endpoints.study_id, endpoints.endpoint, endpoints.exclusion, reasons.severity, reasons.reason
),

-- Unless its status is withheld, which has a finding of its own.
endpoints_without_status as (
    select
        endpoints.study_id,
        'no_status_column' as kind,
        format('{} has times, but no column says who had the event.', endpoints.endpoint) as detail,
        'warning' as severity,
        count(*) as n_affected,
        format('--map COLUMN={}_status', lower(endpoints.endpoint)) as remedy
    from {{ ref('int_endpoints') }} as endpoints
    anti join {{ ref('int_field_sources') }} as sources
        on endpoints.study_id = sources.study_id and lower(endpoints.endpoint) || '_status' = sources.field
    group by endpoints.study_id, endpoints.endpoint
    having count(endpoints.event) = 0
),

unused_benefit as (
    select
        sources.study_id,
        'not_known_as_immunotherapy' as kind,
        format(
            '{} records benefit, but not from which drug. If it was a checkpoint inhibitor, '
            || 'set `immunotherapy = true` for the study in oncohort.toml.', sources.attribute
        ) as detail,
        'warning' as severity,
        '--immunotherapy' as remedy
    from {{ ref('int_field_sources') }} as sources
    inner join {{ ref('int_studies') }} as studies using (study_id)
    anti join {{ ref('int_ici_outcomes') }} using (study_id)
    where sources.field = 'durable_benefit' and studies.is_declared_immunotherapy is null
)

select * from excluded_endpoints
union all by name
select * from endpoints_without_status
union all by name
select * from unused_benefit
