-- The patient's own value, else that of the index sample, else that of another sample.
select
    field_values.study_id,
    field_values.patient_id,
    field_values.field,
    field_values.text_value,
    field_values.number_value,
    field_values.bound
from {{ ref('int_field_values') }} as field_values
left join {{ ref('int_sample_assays') }} as samples using (study_id, sample_id)
qualify
    row_number() over (
        partition by field_values.study_id, field_values.patient_id, field_values.field
        order by samples.is_index_sample desc nulls first, field_values.sample_id asc
    ) = 1
