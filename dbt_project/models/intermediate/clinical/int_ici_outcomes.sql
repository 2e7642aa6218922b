with on_timeline as (
    select
        events.study_id,
        events.patient_id,
        -- The cycles of one drug are one treatment.
        greatest(count(distinct events.start_day), count(distinct events.line)) > 1
        and count(distinct events.text) > 1 as has_several_treatments
    from {{ ref('int_timeline_drugs') }} as events
    left join {{ ref('int_drug_readings') }} as drugs using (study_id, text)
    group by all
    having bool_or(drugs.had_immunotherapy = 'yes')
),

treated as (
    select
        patients.*,
        coalesce(studies.is_declared_immunotherapy, patients.had_immunotherapy = 'yes') is true
        or not on_timeline.has_several_treatments as has_own_outcomes,
        patients.best_response in ('CR', 'PR') as response_from_recist,
        (patients.objective_response = 'yes') != response_from_recist as contradicts_recist
    from {{ ref('int_patient_fields') }} as patients
    inner join {{ ref('int_studies') }} as studies using (study_id)
    left join on_timeline using (study_id, patient_id)
    where
        coalesce(
            studies.is_declared_immunotherapy,
            patients.had_immunotherapy = 'yes',
            on_timeline.patient_id is not null
        )
),

-- Among several treatments on a timeline, nothing says which one a recorded outcome is of.
outcomes as (
    select
        *,
        -- A response that often contradicts RECIST means something else, such as disease control.
        coalesce(avg(cast(contradicts_recist as integer)) over (partition by study_id) <= 0.02, true)
            as is_response_objective
    from treated
    where has_own_outcomes
),

from_pfs as (
    select
        study_id,
        patient_id,
        -- Benefit is unknown for a patient who was censored within six months.
        case when months > 6 then true when event then false end as benefit
    from {{ ref('int_survival') }}
    where endpoint = 'PFS' and time_origin = 'treatment_start'
)

select
    treated.study_id,
    treated.patient_id,
    outcomes.durable_benefit = 'yes' as benefit_from_study,
    from_pfs.benefit as benefit_from_pfs,
    from_pfs.patient_id is not null as has_pfs,
    nullif(outcomes.best_response, 'other') as best_response,
    coalesce(
        outcomes.response_from_recist,
        if(outcomes.is_response_objective, outcomes.objective_response = 'yes', null)
    ) as objective_response,
    outcomes.contradicts_recist,
    outcomes.is_response_objective,
    outcomes.patient_id is not null as has_own_outcomes,
    outcomes.regimen,
    cast(coalesce(outcomes.line_of_therapy, outcomes.prior_lines + 1) as integer) as line_of_therapy,
    if(outcomes.line_of_therapy is null, outcomes.prior_lines_bound, outcomes.line_bound) as line_bound
from treated
left join outcomes on treated.study_id = outcomes.study_id and treated.patient_id = outcomes.patient_id
left join from_pfs on outcomes.study_id = from_pfs.study_id and outcomes.patient_id = from_pfs.patient_id
