with follow_up as (
    select
        study_id,
        patient_id,
        max(months) as follow_up_months
    from {{ ref('survival') }}
    group by all
),

index_samples as (
    select * from {{ ref('samples') }}
    where is_index_sample
)

select
    {% for column in [
        'study_id', 'patient_id', 'person_id', 'split_group', 'sex', 'age_years', 'age_bound', 'smoking',
        'pack_years', 'ecog', 'cancer_type', 'histology', 'albumin_g_per_dl', 'nlr', 'has_prior_therapy'
    ] %}
        patients.{{ column }},
    {% endfor %}
    index_samples.sample_id,
    index_samples.sample_type,
    coalesce(index_samples.is_sequenced, false) as is_sequenced,
    index_samples.panel_id,
    index_samples.tmb_per_mb,
    index_samples.tmb_assay,
    index_samples.pdl1_percent,
    index_samples.pdl1_category,
    outcomes.patient_id is not null as is_immunotherapy,
    outcomes.durable_benefit,
    outcomes.benefit_source,
    outcomes.objective_response,
    outcomes.best_response,
    outcomes.regimen,
    outcomes.line_of_therapy,
    follow_up.follow_up_months,
    studies.is_simulated,
    patients.pack_years_bound,
    patients.ecog_bound,
    patients.albumin_bound,
    patients.nlr_bound,
    index_samples.tmb_bound,
    index_samples.pdl1_bound,
    outcomes.line_bound,
    patients.stage,
    patients.substage,
    patients.oncotree_code,
    patients.msi,
    patients.ldh_u_per_l,
    patients.ldh_ratio,
    patients.is_ldh_elevated,
    patients.trial_arm
from {{ ref('patients') }} as patients
inner join {{ ref('int_studies') }} as studies using (study_id)
left join index_samples using (study_id, patient_id)
left join {{ ref('ici_outcomes') }} as outcomes using (study_id, patient_id)
left join follow_up using (study_id, patient_id)
