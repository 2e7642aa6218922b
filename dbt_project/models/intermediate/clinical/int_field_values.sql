select
    clinical.study_id,
    clinical.patient_id,
    clinical.sample_id,
    readings.field,
    readings.text_value,
    readings.number_value,
    readings.bound
from {{ ref('int_clinical') }} as clinical
inner join {{ ref('int_field_readings') }} as readings using (study_id, attribute, value)
inner join {{ ref('int_field_sources') }} as sources using (study_id, attribute, field)
where readings.is_understood and not sources.is_withheld
