with reasons (exclusion, severity, reason) as (
    values
    ('times_only_for_events', 'warning', 'it has times only for patients with an event'),
    ('times_only_for_censored', 'warning', 'it has no time for any patient with an event'),
    ('status_conflicts_with_dates', 'warning', 'the status contradicts the day of the event'),
    ('negative_time', 'warning', 'the time is negative'),
    ('implausible_time', 'warning', 'the time is over 100 years, so its unit may be wrong'),
    ('unreadable_date', 'warning', 'the date of the event is not understood'),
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
        count(*) as n_affected
    from {{ ref('int_endpoints') }} as endpoints
    inner join reasons using (exclusion)
    group by endpoints.study_id, endpoints.endpoint, endpoints.exclusion, reasons.severity, reasons.reason
),

vital_conflicts as (
    select
        study_id,
        'vital_status_conflict' as kind,
        format(
            'OS is left out for {} of the patients ({}), who are in conflict: {}.',
            count(*), {{ examples('patient_id') }}, conflict
        ) as detail,
        'warning' as severity,
        if(count(*) = 1, any_value(patient_id), null) as patient_id,
        count(*) as n_affected
    from {{ ref('int_gdc_cases') }}
    where conflict is not null and not has_curated_os
    group by study_id, conflict
),

benefit_conflicts as (
    select
        outcomes.study_id,
        'benefit_disagrees_with_pfs' as kind,
        format(
            '{}: the study says {}, but PFS {} at {:.1f} months. The study''s word is kept.',
            outcomes.patient_id,
            if(outcomes.benefit_from_study, 'durable benefit', 'no durable benefit'),
            if(survival.event, 'ends', 'is censored'),
            survival.months
        ) as detail,
        'note' as severity,
        outcomes.patient_id,
        1 as n_affected
    from {{ ref('int_ici_outcomes') }} as outcomes
    inner join {{ ref('int_survival') }} as survival using (study_id, patient_id)
    where
        survival.endpoint = 'PFS'
        and outcomes.has_pfs
        and outcomes.benefit_from_study is not null
        and outcomes.benefit_from_study is distinct from outcomes.benefit_from_pfs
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
select * from vital_conflicts
union all by name
select * from benefit_conflicts
union all by name
select * from unused_benefit
