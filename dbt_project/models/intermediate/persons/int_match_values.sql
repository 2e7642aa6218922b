with times as (
    select
        study_id,
        patient_id,
        any_value(months) filter (endpoint = 'OS') as os_months,
        any_value(months) filter (endpoint = 'PFS') as pfs_months
    from {{ ref('int_survival') }}
    group by all
),

patients as (
    select
        fields.study_id,
        fields.patient_id,
        fields.age_years,
        fields.pack_years,
        fields.albumin_g_per_dl,
        fields.nlr,
        samples.tmb_per_mb,
        samples.pdl1_percent,
        times.os_months,
        times.pfs_months,
        -- Categories become whole numbers, so that one comparison serves every field.
        if(fields.sex is null, null, hash(fields.sex) % 1e9::bigint) as sex,
        coalesce(fields.cancer_type, studies.cancer_type) as cancer_name,
        if(cancer_name is null, null, hash(cancer_name) % 1e9::bigint) as cancer_type
    from {{ ref('int_patient_fields') }} as fields
    inner join {{ ref('int_studies') }} as studies using (study_id)
    left join times using (study_id, patient_id)
    left join {{ ref('int_sample_assays') }} as samples
        on fields.study_id = samples.study_id and fields.patient_id = samples.patient_id and samples.is_index_sample
    where fields.age_years is not null and fields.age_bound is null
),

given as (
    select
        study_id,
        patient_id,
        field,
        cast(number as double) as number
    from (select * exclude (cancer_name) from patients)
    unpivot (number for field in (columns(* exclude (study_id, patient_id))))
),

-- How many decimals the study keeps, but for a few stray values. Studies take age on different days, so it
-- is compared in whole years.
precisions as (
    select
        study_id,
        field,
        count(*) as n_known,
        case
            when field = 'age_years' then 0
            {% for decimals in [0, 1] %}
                when count_if(abs(number - round(number, {{ decimals }})) < 1e-5) >= 0.9 * count(*)
                    then {{ decimals }}
            {% endfor %}
            else 2
        end as decimals
    from given
    group by study_id, field
)

select
    study_id,
    patient_id,
    field,
    given.number,
    precisions.decimals,
    precisions.n_known,
    [
        {% for decimals in [0, 1, 2] %}
            count(*) over (partition by study_id, field, round(given.number, {{ decimals }})),
        {% endfor %}
    ] as n_alike
from given
inner join precisions using (study_id, field)
