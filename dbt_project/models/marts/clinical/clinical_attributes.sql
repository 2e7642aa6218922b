with labels as (
    select
        study_id,
        attribute,
        min(label) as label
    from {{ ref('stg_attributes') }}
    group by all
)

select
    clinical.study_id,
    clinical.patient_id,
    clinical.sample_id,
    clinical.attribute,
    coalesce(labels.label, clinical.attribute) as label,
    clinical.value,
    readings.numeric_value,
    readings.bound,
    clinical.missing_as
from {{ ref('int_clinical') }} as clinical
left join labels using (study_id, attribute)
left join {{ ref('int_clinical_readings') }} as readings using (study_id, attribute, value)
