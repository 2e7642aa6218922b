select
    fields.study_id,
    fields.patient_id,
    persons.person_id,
    persons.split_group,
    fields.sex,
    derived.age_years,
    fields.age_bound,
    fields.smoking,
    fields.pack_years,
    cast(fields.ecog as integer) as ecog,
    coalesce(fields.cancer_type, studies.cancer_type) as cancer_type,
    fields.histology,
    fields.albumin_g_per_dl,
    derived.nlr,
    coalesce(
        fields.has_prior_therapy = 'yes',
        {{ is_at_least('fields.line_of_therapy', 'fields.line_bound', 2) }},
        {{ is_at_least('fields.prior_lines', 'fields.prior_lines_bound', 1) }}
    ) as has_prior_therapy,
    fields.pack_years_bound,
    fields.ecog_bound,
    fields.albumin_bound,
    fields.nlr_bound,
    derived.stage,
    derived.substage,
    codes.oncotree_code,
    fields.msi,
    fields.ldh_u_per_l,
    derived.ldh_ratio,
    derived.is_ldh_elevated,
    fields.trial_arm
from {{ ref('int_patient_fields') }} as fields
inner join {{ ref('int_derived_fields') }} as derived using (study_id, patient_id)
inner join {{ ref('int_cancer_codes') }} as codes using (study_id, patient_id)
inner join {{ ref('int_persons') }} as persons using (study_id, patient_id)
inner join {{ ref('int_studies') }} as studies using (study_id)
