with patients as (
    select distinct
        study_id,
        patient_id
    from {{ ref('stg_subjects') }}
)

select
    patients.study_id,
    patients.patient_id,
    {% for field in [
        'sex', 'smoking', 'cancer_type', 'histology', 'has_prior_therapy', 'had_immunotherapy', 'regimen',
        'durable_benefit', 'best_response', 'objective_response'
    ] %}
        any_value(patient_values.text_value) filter (patient_values.field = '{{ field }}') as {{ field }},
    {% endfor %}
    {% for field in ['age_years', 'pack_years', 'ecog', 'albumin_g_per_dl', 'nlr', 'line_of_therapy'] %}
        any_value(patient_values.number_value) filter (patient_values.field = '{{ field }}') as {{ field }},
    {% endfor %}
    any_value(patient_values.bound) filter (patient_values.field = 'age_years') as age_bound
from patients
left join {{ ref('int_patient_values') }} as patient_values using (study_id, patient_id)
group by all
