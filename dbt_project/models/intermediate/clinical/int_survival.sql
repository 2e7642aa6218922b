select
    endpoints.study_id,
    endpoints.patient_id,
    endpoints.endpoint,
    endpoints.months,
    endpoints.event,
    coalesce(
        rules.value,
        endpoints.start_origin,
        if(studies.is_immunotherapy and endpoints.endpoint = 'PFS', 'treatment_start', 'unspecified')
    ) as time_origin
from {{ ref('int_endpoints') }} as endpoints
inner join {{ ref('int_studies') }} as studies on endpoints.study_id = studies.study_id
left join {{ ref('int_study_rules') }} as rules
    on
        endpoints.study_id = rules.study_id
        and rules.rule = 'time_origin'
        and endpoints.endpoint = upper(rules.field)
where endpoints.exclusion is null
