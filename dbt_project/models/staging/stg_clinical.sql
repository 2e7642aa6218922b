select
    clinical.study_id,
    clinical.patient_id,
    clinical.sample_id,
    clinical.attribute,
    if(null_terms.term is null, clinical.value, null) as value,
    if(null_terms.term is null, null, clinical.value) as missing_as
from {{ source('landing', 'clinical') }} as clinical
left join {{ ref('null_terms') }} as null_terms on lower(clinical.value) = null_terms.term
where clinical.value is not null
