with treated as (
    select patients.*
    from {{ ref('int_patient_fields') }} as patients
    inner join {{ ref('int_studies') }} as studies using (study_id)
    where coalesce(studies.is_declared_immunotherapy, patients.had_immunotherapy = 'yes')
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
    treated.durable_benefit = 'yes' as benefit_from_study,
    from_pfs.benefit as benefit_from_pfs,
    from_pfs.patient_id is not null as has_pfs,
    treated.best_response,
    coalesce(treated.objective_response = 'yes', treated.best_response in ('CR', 'PR')) as objective_response,
    treated.regimen,
    cast(treated.line_of_therapy as integer) as line_of_therapy
from treated
left join from_pfs using (study_id, patient_id)
