select
    study_id,
    patient_id,
    coalesce(benefit_from_study, benefit_from_pfs) as durable_benefit,
    case
        when benefit_from_study is not null then 'study'
        when benefit_from_pfs is not null then 'pfs'
    end as benefit_source,
    objective_response,
    best_response,
    regimen,
    line_of_therapy,
    line_bound
from {{ ref('int_ici_outcomes') }}
