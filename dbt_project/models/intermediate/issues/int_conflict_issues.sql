with other_statuses as (
    select
        readings.study_id,
        clinical.patient_id,
        readings.attribute,
        readings.text_value,
        sources.attribute as chosen_attribute
    from {{ ref('int_field_readings') }} as readings
    inner join {{ ref('int_field_sources') }} as sources using (study_id, field)
    inner join {{ ref('int_clinical') }} as clinical
        on
            readings.study_id = clinical.study_id
            and readings.attribute = clinical.attribute
            and readings.value = clinical.value
    where readings.field = 'os_status' and readings.attribute != sources.attribute and readings.priority < 9
),

-- What can be true of a patient only once, though each of their rows states it.
unsteady_values as (
    select
        study_id,
        patient_id,
        field
    from {{ ref('int_field_values') }}
    where field in ('sex', 'os_status')
    group by all
    having min(text_value) != max(text_value)
),

conflicts as (
    select
        study_id,
        patient_id,
        conflict as kind,
        if(conflict in ('death_without_progression', 'censored_despite_death'), 'note', 'warning')
            as severity,
        endpoint || case conflict
            when 'endpoint_past_death' then ' runs past the death, so it is taken to end there, as an event'
            when 'clocks_differ'
                then ' runs past the death so often that it must start before OS does. Both are kept'
            when 'interval_past_death' then ' runs past the death, so it is taken to end there'
            when 'death_of_a_survivor' then ' records a death, in conflict with OS. Both are kept'
            when 'endpoint_past_follow_up'
                then ' runs past the last day on which OS has the patient alive. Both are kept'
            when 'death_without_progression' then ' ends in a death without progression, which is an event'
            when 'censored_despite_death'
                then ' is censored though the patient died. The study''s word is kept'
        end as sentence
    from {{ ref('int_checked_endpoints') }}
    where conflict is not null
    union all
    select distinct
        others.study_id,
        others.patient_id,
        'vital_status_conflict' as kind,
        'warning' as severity,
        format(
            '{0} and {1} are in conflict on who died. {0} is kept', others.chosen_attribute, others.attribute
        ) as sentence
    from other_statuses as others
    inner join {{ ref('int_patient_values') }} as chosen using (study_id, patient_id)
    where chosen.field = 'os_status' and chosen.text_value != others.text_value
    union all
    select
        study_id,
        patient_id,
        'vital_status_conflict' as kind,
        'warning' as severity,
        'OS is censored, in conflict with a day of death. The status is kept' as sentence
    from {{ ref('int_endpoints') }}
    where endpoint = 'OS' and exclusion is null and has_end_day and not event
    union all
    select
        study_id,
        patient_id,
        'samples_disagree' as kind,
        'warning' as severity,
        field || ' differs between the samples of one patient. That of the index sample is kept' as sentence
    from unsteady_values
    union all
    select
        study_id,
        patient_id,
        'response_contradicts_recist' as kind,
        'warning' as severity,
        'objective_response is in conflict with best_response, which decides'
        || if(is_response_objective, '', '. The response column is read for nobody') as sentence
    from {{ ref('int_ici_outcomes') }}
    where contradicts_recist
    union all
    select
        outcomes.study_id,
        outcomes.patient_id,
        'treatment_contradicts_study' as kind,
        'warning' as severity,
        'The study is declared to be of immunotherapy, which decides, but a record names none' as sentence
    from {{ ref('int_ici_outcomes') }} as outcomes
    inner join {{ ref('int_patient_fields') }} as patients using (study_id, patient_id)
    where patients.had_immunotherapy = 'no'
    union all
    select
        study_id,
        patient_id,
        'outcome_of_unknown_treatment' as kind,
        'note' as severity,
        'The timeline has other treatments beside a checkpoint inhibitor, so its outcome is unknown'
            as sentence
    from {{ ref('int_ici_outcomes') }}
    where not has_own_outcomes
),

cross_checks as (
    select
        study_id,
        kind,
        format('{} ({} of the patients: {}).', sentence, count(*), {{ examples('patient_id') }}) as detail,
        severity,
        if(count(*) = 1, any_value(patient_id), null) as patient_id,
        count(*) as n_affected
    from conflicts
    group by study_id, kind, severity, sentence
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
)

select * from cross_checks
union all by name
select * from vital_conflicts
union all by name
select * from benefit_conflicts
