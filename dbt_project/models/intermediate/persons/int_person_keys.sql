select
    patients.study_id,
    patients.patient_id,
    patterns.issuer is not null as is_global,
    coalesce(
        regexp_extract(upper(patients.patient_id), patterns.pattern, 1),
        patients.study_id || ':' || patients.patient_id
    ) as person_key
from {{ ref('int_patient_fields') }} as patients
left join
    {{ ref('person_id_patterns') }} as patterns
    on regexp_matches(upper(patients.patient_id), patterns.pattern)
