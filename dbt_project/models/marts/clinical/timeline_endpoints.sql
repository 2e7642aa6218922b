with patients as (
    select
        study_id,
        patient_id
    from {{ ref('treatments') }}
    union
    select
        study_id,
        patient_id
    from {{ ref('timeline') }}
    where start_day is not null
),

-- An outcome from the start of treatment is of the only line, or else of the only checkpoint inhibitor.
outcome_lines as (
    select
        lines.study_id,
        lines.patient_id,
        min(lines.start_day) filter (lines.has_checkpoint_inhibitor) as inhibitor_day,
        case
            when studies.is_immunotherapy
                then if(count(*) filter (lines.has_checkpoint_inhibitor) = 1, inhibitor_day, null)
            when count(*) = 1 then min(lines.start_day)
        end as start_day
    from {{ ref('treatments') }} as lines
    inner join {{ ref('int_studies') }} as studies using (study_id)
    group by lines.study_id, lines.patient_id, studies.is_immunotherapy
),

start_dates as (
    select
        study_id,
        patient_id,
        upper(field[:-7]) as endpoint,
        number_value as start_date
    from {{ ref('int_patient_values') }}
    where ends_with(field, '_start') and number_value >= 20000
),

placed as (
    select
        survival.*,
        start_dates.start_date - origins.origin_date as day_from_dates,
        case
            when day_from_dates is not null then 'dates'
            when survival.time_origin = 'treatment_start' then 'treatment'
            when origins.patient_id is null then 'day_zero'
        end as placed_by,
        case placed_by
            when 'dates' then day_from_dates
            when 'treatment' then outcome_lines.start_day
            when 'day_zero' then 0
        end as start_day
    from {{ ref('int_survival') }} as survival
    semi join patients using (study_id, patient_id)
    left join {{ ref('int_timeline_origins') }} as origins using (study_id, patient_id)
    left join outcome_lines using (study_id, patient_id)
    left join start_dates using (study_id, patient_id, endpoint)
),

ended as (
    select
        *,
        round(start_day + months * 30.4375, 6) as end_day
    from placed
    where start_day is not null
),

-- Treatments that start well after the death show that the timeline has another day 0.
other_clocks as (
    select ended.study_id
    from ended
    inner join {{ ref('treatments') }} as lines using (study_id, patient_id)
    where
        ended.endpoint = 'OS' and ended.event and ended.placed_by = 'day_zero'
        and lines.start_day is not null
    group by ended.study_id
    having
        count(distinct ended.patient_id) filter (lines.start_day > ended.end_day + 31)
        >= greatest(2, 0.1 * count(distinct ended.patient_id))
)

select
    study_id,
    patient_id,
    endpoint,
    cast(start_day as integer) as start_day,
    end_day,
    event,
    placed_by
from ended
where placed_by != 'day_zero' or study_id not in (select other_clocks.study_id from other_clocks)
