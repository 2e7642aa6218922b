with start_dates as (
    select
        study_id,
        patient_id,
        first(number_value order by field != 'os_start', field) as start_date
    from {{ ref('int_patient_values') }}
    where ends_with(field, '_start') and number_value >= 20000
    group by all
)

select
    sheet.study_id,
    sheet.patient_id,
    coalesce(any_value(start_dates.start_date), min(sheet.start_day)) as origin_date
from {{ ref('int_sheet_treatments') }} as sheet
left join start_dates using (study_id, patient_id)
where sheet.has_dates
group by all
