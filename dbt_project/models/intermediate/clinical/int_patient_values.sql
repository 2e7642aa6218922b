-- The patient's own value, else that of the index sample, else that of another sample.
with own as (
    select * from {{ ref('int_field_values') }}
    where sample_id is null
),

of_samples as (
    select field_values.*
    from {{ ref('int_field_values') }} as field_values
    inner join {{ ref('int_sample_assays') }} as samples using (study_id, sample_id, patient_id)
    anti join own using (study_id, patient_id, field)
    qualify
        row_number() over (
            partition by field_values.study_id, field_values.patient_id, field_values.field
            order by samples.is_index_sample desc, field_values.sample_id asc
        ) = 1
)

select * exclude (sample_id) from own
union all
select * exclude (sample_id) from of_samples
