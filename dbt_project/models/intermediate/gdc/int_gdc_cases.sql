with records as (
    select
        *,
        try_cast(value as double) as number
    from {{ ref('stg_gdc_records') }}
),

cases as (
    select
        study_id,
        patient_id,
        bool_or(lower(value) = 'dead') filter (
            attribute = 'vital_status' and lower(value) in ('alive', 'dead')
        ) as is_dead,
        min(value) filter (attribute in ('gender', 'sex_at_birth') and lower(value) in ('female', 'male'))
            as sex,
        max(number) filter (attribute = 'days_to_death') as death_day,
        -- The GDC has moved follow-up from one field to the other.
        max(number) filter (attribute in ('days_to_last_follow_up', 'days_to_follow_up')) as last_day,
        -- Some cases have their age at index in days.
        coalesce(
            min(number) filter (attribute = 'age_at_index' and number <= 120),
            floor(min(-number) filter (attribute = 'days_to_birth') / 365.25),
            floor(min(number) filter (attribute = 'age_at_diagnosis') / 365.25)
        ) as age_years,
        count(*) filter (attribute = 'age_is_obfuscated' and lower(value) = 'true') > 0 as is_age_hidden,
        count(number) filter (attribute in ('cdr_os', 'cdr_os_time')) = 2 as has_curated_os
    from records
    group by all
)

select
    study_id,
    patient_id,
    if(is_age_hidden, '>89', cast(cast(age_years as integer) as varchar)) as age,
    coalesce(death_day, last_day) as os_days,
    sex,
    is_dead,
    has_curated_os,
    case
        when is_dead and death_day is null then 'dead with no day of death'
        when not is_dead and death_day is not null then 'alive with a day of death'
    end as conflict
from cases
