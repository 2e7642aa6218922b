{% set ongoing = 'on ?going|current(ly)?|present|continu(es|ing|ed)|active|(still )?on (treatment|therapy)' %}

with sheet as (
    select
        study_id,
        patient_id,
        {% for column in ['line', 'drugs', 'stop_reason'] %}
            {{ known(column) }} as {{ column }},
        {% endfor %}
        {% for side in ['start', 'stop'] %}
            {{ known('coalesce(' ~ side ~ '_date, ' ~ side ~ '_day)') }} as written_{{ side }},
        {% endfor %}
        coalesce(start_date, stop_date) is not null as has_dates
    from {{ ref('stg_treatments') }}
),

days as (
    select
        sheet.*,
        {% for side in ['start', 'stop'] %}
            try_cast({{ finite('sheet.written_' ~ side) }} as integer) as {{ side }}_number,
            case
                when not sheet.has_dates then if(abs({{ side }}_number) < 20000, {{ side }}_number, null)
                -- A spreadsheet's own number for a day since 1954. A year alone is no such number.
                when {{ side }}_number between 20000 and 80000 then {{ side }}_number
                else {{ side }}_dates.day
            end as {{ side }}_day,
        {% endfor %}
        regexp_full_match({{ term('sheet.written_stop') }}, '{{ ongoing }}') is true as says_ongoing
    from sheet
    {% for side in ['start', 'stop'] %}
        left join {{ ref('int_date_readings') }} as {{ side }}_dates
            on
                sheet.study_id = {{ side }}_dates.study_id
                and sheet.written_{{ side }} = {{ side }}_dates.value
    {% endfor %}
)

select
    study_id,
    patient_id,
    line,
    coalesce(drugs, 'unknown') as text,
    has_dates,
    start_day,
    stop_day,
    says_ongoing or regexp_full_match({{ term('stop_reason') }}, '{{ ongoing }}') is true as is_ongoing,
    stop_reason,
    case
        when start_day is null and written_start is not null then written_start
        when stop_day is null and not says_ongoing then written_stop
    end as unread_day
from days
-- A wide sheet that was made long has rows for lines that never were.
where coalesce(drugs, written_start) is not null
