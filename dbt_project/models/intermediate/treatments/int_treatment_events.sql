with origins as (
    select * from {{ ref('int_timeline_origins') }}
),

line_terms as (
    select * from {{ ref('field_terms') }}
    where vocabulary = 'line_of_therapy'
),

line_numbers as (
    select
        written.study_id,
        written.line,
        min(try_cast(regexp_replace(
            {{ term('written.line') }}, '^(?:' || line_terms.pattern || ')$', line_terms.meaning
        ) as utinyint)) as number
    from {{ ref('int_timeline_drugs') }} as written
    inner join line_terms on regexp_full_match({{ term('written.line') }}, line_terms.pattern)
    group by all
),

-- Such as `none` and `observation`.
no_treatment as (
    select pattern from {{ ref('field_terms') }}
    where vocabulary = 'had_immunotherapy' and meaning = 'no'
)

select
    events.study_id,
    events.patient_id,
    events.line as written_line,
    cast(coalesce(line_numbers.number, try_cast(nullif(
        regexp_extract(events.line, '^([0-9]{1,2})\.0+$', 1), ''
    ) as integer)) as integer) as given_line,
    events.text,
    coalesce(drugs.agents, [lower(events.text)]) as agents,
    drugs.had_immunotherapy = 'yes' as has_checkpoint_inhibitor,
    cast(events.start_day - if(events.has_dates, origins.origin_date, 0) as integer) as start_day,
    coalesce(events.stop_day < events.start_day, false) as stops_before_start,
    cast(
        if(stops_before_start, null, events.stop_day) - if(events.has_dates, origins.origin_date, 0)
        as integer
    ) as stop_day,
    events.is_ongoing,
    events.stop_reason
from {{ ref('int_timeline_drugs') }} as events
semi join {{ ref('stg_subjects') }} using (study_id, patient_id)
left join origins using (study_id, patient_id)
left join line_numbers using (study_id, line)
left join {{ ref('int_drug_readings') }} as drugs using (study_id, text)
anti join no_treatment on regexp_full_match({{ term('events.text') }}, no_treatment.pattern)
-- Radiation and supportive drugs make no line.
where drugs.agents is distinct from []
