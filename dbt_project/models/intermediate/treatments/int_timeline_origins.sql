with dates as (
    select
        study_id,
        patient_id,
        first(number_value order by field != 'os_start', field) filter (ends_with(field, '_start'))
            as start_date,
        any_value(number_value) filter (field = 'sequencing_date') as sequencing_date
    from {{ ref('int_patient_values') }}
    where
        (ends_with(field, '_start') or field = 'sequencing_date') and number_value >= 20000
        -- A study's own timeline has its own day 0.
        and study_id not in (select events.study_id from {{ ref('stg_timeline') }} as events)
    group by all
),

sheet as (
    select
        study_id,
        patient_id,
        bool_or(has_dates) as has_dates,
        min(start_day) as first_date
    from {{ ref('int_sheet_treatments') }}
    group by all
)

select
    study_id,
    patient_id,
    coalesce(dates.start_date, sheet.first_date) as origin_date,
    cast(dates.sequencing_date - origin_date as integer) as sequencing_day
from dates
full join sheet using (study_id, patient_id)
where coalesce(sheet.has_dates, dates.sequencing_date is not null)
