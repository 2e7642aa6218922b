{% set texts = ['sample_type', 'sample_timing', 'sample_class', 'gene_panel', 'pdl1_category'] %}
{% set numbers = ['tmb_per_mb', 'pdl1_percent', 'purity'] %}
{% set bounds = {'tmb_per_mb': 'tmb_bound', 'pdl1_percent': 'pdl1_bound'} %}

with subjects as (
    select distinct * from {{ ref('stg_subjects') }}
    where sample_id is not null
),

given as (
    select
        study_id,
        patient_id,
        {% for field in texts + numbers %}
            min({{ 'text' if field in texts else 'number' }}_value) filter (field = '{{ field }}')
                as {{ field }},
        {% endfor %}
        {% for field, bound in bounds.items() %}
            first(bound order by number_value, bound) filter (field = '{{ field }}') as {{ bound }},
        {% endfor %}
        sample_id
    from {{ ref('int_field_values') }}
    where field in {{ texts + numbers }}
    group by all
)

-- A value in the patient's record holds for those of their samples that have none of their own.
select
    subjects.study_id,
    subjects.sample_id,
    {% for field in texts + numbers %}
        coalesce(own.{{ field }}, of_patient.{{ field }}) as {{ field }},
    {% endfor %}
    {% for field, bound in bounds.items() %}
        if(own.{{ field }} is null, of_patient.{{ bound }}, own.{{ bound }}) as {{ bound }},
    {% endfor %}
    subjects.preference,
    subjects.patient_id
from subjects
left join given as own on subjects.study_id = own.study_id and subjects.sample_id = own.sample_id
left join given as of_patient
    on
        subjects.study_id = of_patient.study_id
        and subjects.patient_id = of_patient.patient_id
        and of_patient.sample_id is null
