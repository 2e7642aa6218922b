with endpoints as (
    select
        endpoints.*,
        coalesce(rules.value, endpoints.start_origin) as stated_origin
    from {{ ref('int_endpoints') }} as endpoints
    left join {{ ref('int_study_rules') }} as rules
        on
            endpoints.study_id = rules.study_id
            and rules.rule = 'time_origin'
            and endpoints.endpoint = upper(rules.field)
    where endpoints.exclusion is null
),

with_deaths as (
    select
        endpoints.*,
        deaths.months as death_months,
        -- Times in a larger unit are rounded, and a study's months may have 30 days.
        if(endpoints.is_in_days and deaths.is_in_days, 0.01, 0.05 + 0.02 * deaths.months) as slack_months,
        endpoints.months > death_months + slack_months as is_past_death
    from endpoints
    left join endpoints as deaths
        on
            endpoints.study_id = deaths.study_id
            and endpoints.patient_id = deaths.patient_id
            and endpoints.endpoint in ('PFS', 'DFS', 'RFS', 'EFS')
            and deaths.endpoint = 'OS'
            and deaths.event
            and coalesce(endpoints.stated_origin = deaths.stated_origin, true)
),

checked as (
    select
        *,
        count(*) filter (is_past_death) over study
        >= greatest(5, 0.1 * count(death_months) over study) as has_other_clock,
        case
            when is_past_death then if(has_other_clock, 'clocks_differ', 'endpoint_past_death')
            when event or death_months is null or has_other_clock then null
            when is_progression_only and months >= death_months - slack_months
                then 'death_without_progression'
            when endpoint = 'PFS' then 'censored_despite_death'
        end as conflict
    from with_deaths
    window study as (partition by study_id, endpoint)
)

select
    study_id,
    patient_id,
    endpoint,
    if(conflict = 'endpoint_past_death', death_months, months) as months,
    if(conflict in ('endpoint_past_death', 'death_without_progression'), true, event) as event,
    stated_origin,
    coalesce(conflict, if(is_ended_by_death, 'death_without_progression', null)) as conflict
from checked
