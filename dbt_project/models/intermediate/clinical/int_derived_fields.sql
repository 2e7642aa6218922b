with patients as (
    select
        *,
        {{ date_of('birth_date') }} as written_birth,
        coalesce(os_start, pfs_start) as start_day,
        {{ date_of('if(start_day >= 20000, start_day, null)') }} as started,
        -- A year of two digits, such as 52, is read as 2052.
        if(
            written_birth > started and year(written_birth) between 2030 and 2068,
            written_birth - to_years(100),
            written_birth
        ) as born,
        if(born <= started, date_sub('year', born, started), null) as years_since_birth,
        upper(stage) as full_stage,
        regexp_extract(stage, '^(0|IV|I+)') as main_stage,
        -- Two counts, or two percentages of the white cells, give the ratio. One of each does not.
        (median(neutrophil_count) over study > 25)
        = (median(lymphocyte_count) over study > 6) as share_a_unit,
        coalesce(ldh_ratio, ldh_u_per_l / ldh_upper_limit) as times_upper_limit
    from {{ ref('int_patient_fields') }}
    window study as (partition by study_id)
)

select
    study_id,
    patient_id,
    coalesce(age_years, if(years_since_birth <= 120, years_since_birth, null)) as age_years,
    coalesce(nlr, if(share_a_unit, neutrophil_count / lymphocyte_count, null)) as nlr,
    main_stage as stage,
    nullif(full_stage, main_stage) as substage,
    times_upper_limit as ldh_ratio,
    coalesce(is_ldh_elevated = 'yes', times_upper_limit > 1) as is_ldh_elevated
from patients
