{% set days_to_join_a_line = 28 %}
{% set days_of_a_break = 90 %}

with recursive patients_days as (
    select
        study_id,
        patient_id,
        start_day,
        list_distinct(flatten(list(agents))) as agents,
        max(coalesce(stop_day, start_day)) as last_day
    from {{ ref('int_treatment_events') }}
    where start_day is not null
    group by all
),

days as materialized (
    select
        *,
        list_distinct(flatten(list(agents) over (
            patient range between current row and {{ days_to_join_a_line }} following
        ))) as regimen,
        start_day > {{ days_of_a_break }} + max(last_day) over (
            patient rows between unbounded preceding and 1 preceding
        ) as follows_break
    from patients_days
    window patient as (partition by study_id, patient_id order by start_day)
),

starts as (
    select
        study_id,
        patient_id,
        1 as line,
        min(start_day) as start_day,
        arg_min(regimen, start_day) as regimen
    from days
    group by study_id, patient_id
    union all
    select
        starts.study_id,
        starts.patient_id,
        starts.line + 1 as line,
        min(days.start_day) as start_day,
        arg_min(days.regimen, days.start_day) as regimen
    from starts
    inner join days using (study_id, patient_id)
    where
        days.start_day > starts.start_day + {{ days_to_join_a_line }}
        and (days.follows_break or not list_has_all(starts.regimen, days.agents))
    group by starts.study_id, starts.patient_id, starts.line
)

select * exclude (regimen) from starts
