with times as (
    select
        study_id,
        patient_id,
        any_value(months) filter (endpoint = 'OS') as os_months,
        any_value(months) filter (endpoint = 'PFS') as pfs_months
    from {{ ref('int_survival') }}
    group by all
)

select
    fields.study_id,
    hash(fields.study_id, fields.patient_id) as patient,
    fields.age_years::double as age_years,
    fields.pack_years::double as pack_years,
    fields.albumin_g_per_dl::double as albumin_g_per_dl,
    fields.nlr::double as nlr,
    samples.tmb_per_mb::double as tmb_per_mb,
    samples.pdl1_percent::double as pdl1_percent,
    times.os_months::double as os_months,
    times.pfs_months::double as pfs_months,
    -- Categories become whole numbers, so that one comparison serves every field.
    if(fields.sex is null, null, hash(fields.sex) % 1e9::bigint)::double as sex,
    if(
        coalesce(fields.cancer_type, studies.cancer_type) is null,
        null,
        hash(coalesce(fields.cancer_type, studies.cancer_type)) % 1e9::bigint
    )::double as cancer_type
from {{ ref('int_patient_fields') }} as fields
inner join {{ ref('int_studies') }} as studies using (study_id)
left join times using (study_id, patient_id)
left join {{ ref('int_sample_assays') }} as samples
    on
        fields.study_id = samples.study_id
        and fields.patient_id = samples.patient_id
        and samples.is_index_sample
where fields.age_years is not null and fields.age_bound is null
