-- A value in the patient's record holds for those of their samples that have none of their own.
with sample_values as (
    select
        subjects.sample_id,
        field_values.* exclude (sample_id)  -- noqa: RF02
    from {{ ref('stg_subjects') }} as subjects
    inner join {{ ref('int_field_values') }} as field_values using (study_id, patient_id)
    where subjects.sample_id = coalesce(field_values.sample_id, subjects.sample_id)
    qualify
        row_number() over (
            partition by subjects.study_id, subjects.sample_id, field_values.field
            order by field_values.sample_id nulls last
        ) = 1
)

select
    subjects.study_id,
    subjects.sample_id,
    {% for field in ['sample_type', 'sample_timing', 'sample_class', 'gene_panel', 'pdl1_category'] %}
        any_value(sample_values.text_value) filter (sample_values.field = '{{ field }}') as {{ field }},
    {% endfor %}
    {% for field in ['tmb_per_mb', 'pdl1_percent', 'purity'] %}
        any_value(sample_values.number_value) filter (sample_values.field = '{{ field }}') as {{ field }},
    {% endfor %}
    subjects.preference,
    subjects.patient_id
from {{ ref('stg_subjects') }} as subjects
left join sample_values using (study_id, sample_id)
where subjects.sample_id is not null
group by all
