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

with_os as (
    select
        endpoints.*,
        os.event as has_died,
        os.months as os_months,
        -- The others, such as TCGA's PFI, do not count every death as an event.
        endpoints.endpoint in ('PFS', 'DFS', 'RFS', 'EFS') as ends_at_death,
        -- Times in a larger unit are rounded, and a study's months may have 30 days.
        if(endpoints.is_in_days and os.is_in_days, 0.01, 0.05 + 0.02 * os.months) as slack_months,
        endpoints.months > os_months + slack_months as is_past_os
    from endpoints
    left join endpoints as os
        on
            endpoints.study_id = os.study_id
            and endpoints.patient_id = os.patient_id
            and endpoints.endpoint in ('PFS', 'DFS', 'RFS', 'EFS', 'PFI', 'DFI', 'DSS', 'TTP')
            and os.endpoint = 'OS'
            and coalesce(endpoints.stated_origin = os.stated_origin, true)
),

checked as (
    select
        *,
        -- Over a window, `count(*) filter` takes time in the square of a study's size.
        count_if(has_died and is_past_os) over study
        >= greatest(5, 0.1 * count_if(has_died) over study) as has_other_clock,
        case
            when has_died is null then null
            when has_other_clock then if(has_died and is_past_os, 'clocks_differ', null)
            when not has_died and endpoint = 'DSS' and event then 'death_of_a_survivor'
            when not has_died then if(is_past_os, 'endpoint_past_follow_up', null)
            when is_past_os then if(ends_at_death, 'endpoint_past_death', 'interval_past_death')
            when event then null
            when is_progression_only and months >= os_months - slack_months then 'death_without_progression'
            when endpoint = 'PFS' then 'censored_despite_death'
        end as conflict
    from with_os
    window study as (partition by study_id, endpoint)
)

select
    study_id,
    patient_id,
    endpoint,
    if(conflict in ('endpoint_past_death', 'interval_past_death'), os_months, months) as months,
    if(conflict in ('endpoint_past_death', 'death_without_progression'), true, event) as event,
    stated_origin,
    coalesce(conflict, if(is_ended_by_death, 'death_without_progression', null)) as conflict
from checked
