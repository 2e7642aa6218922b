with events as (
    select
        *,
        count(written_line) over patient > 0 as has_given_lines,
        flatten(list(agents) filter (start_day is not null) over patient) as dated_agents
    from {{ ref('int_treatment_events') }}
    window patient as (partition by study_id, patient_id)
),

numbered as (
    select
        events.*,
        if(events.has_given_lines, events.given_line, starts.line) as number,
        -- Where the source numbers the lines, a treatment that it leaves unnumbered stands alone.
        if(events.has_given_lines and events.given_line is null, events.start_day, null) as unnumbered_start
    from events
    asof left join {{ ref('int_line_starts') }} as starts using (study_id, patient_id, start_day)
    -- An undated mention of drugs that also have a date adds nothing.
    where
        events.start_day is not null or events.given_line is not null
        or list_has_all(events.dated_agents, events.agents) is not true
),

lines as (
    select
        study_id,
        patient_id,
        number,
        has_given_lines,
        array_to_string(list_sort(list_distinct(flatten(list(agents)))), ' + ') as agents,
        min(start_day) as first_day,
        if(count(stop_day) = count(*), max(stop_day), null) as last_stop_day,
        max(coalesce(stop_day, start_day)) as last_day,
        if(
            bool_or(has_checkpoint_inhibitor), true,
            if(count(has_checkpoint_inhibitor) = count(*), false, null)
        ) as has_checkpoint_inhibitor,
        bool_or(is_ongoing) as is_ongoing,
        string_agg(distinct stop_reason, '; ' order by stop_reason) as stop_reason,
        string_agg(distinct text, '; ' order by text) as source_text
    from numbered
    group by study_id, patient_id, number, has_given_lines, unnumbered_start
)

select
    study_id,
    patient_id,
    -- One treatment with no date leaves the order of all unknown.
    if(has_given_lines or bool_and(number is not null) over patient, number, null) as line,
    agents,
    first_day as start_day,
    last_stop_day as stop_day,
    has_checkpoint_inhibitor,
    last_day,
    is_ongoing,
    stop_reason,
    if(line is null, null, if(has_given_lines, 'study', 'rule')) as line_source,
    source_text
from lines
window patient as (partition by study_id, patient_id)
