{% set numbers = {
    'age_years': 'age_bound', 'pack_years': 'pack_years_bound', 'ecog': 'ecog_bound', 'nlr': 'nlr_bound',
    'albumin_g_per_dl': 'albumin_bound', 'line_of_therapy': 'line_bound', 'prior_lines': 'prior_lines_bound'
} %}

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
        'durable_benefit', 'best_response', 'objective_response', 'stage', 'oncotree_code', 'msi',
        'is_ldh_elevated', 'trial_arm'
    ] %}
        any_value(patient_values.text_value) filter (patient_values.field = '{{ field }}') as {{ field }},
    {% endfor %}
    {% for field in [
        'birth_date', 'os_start', 'pfs_start', 'neutrophil_count', 'lymphocyte_count', 'ldh_u_per_l',
        'ldh_upper_limit', 'ldh_ratio'
    ] %}
        any_value(patient_values.number_value) filter (patient_values.field = '{{ field }}') as {{ field }},
    {% endfor %}
    {% for field, bound in numbers.items() %}
        any_value(patient_values.number_value) filter (patient_values.field = '{{ field }}') as {{ field }},
        any_value(patient_values.bound) filter (patient_values.field = '{{ field }}') as {{ bound }}
        {%- if not loop.last %},{% endif %}
    {% endfor %}
from patients
left join {{ ref('int_patient_values') }} as patient_values using (study_id, patient_id)
group by all
