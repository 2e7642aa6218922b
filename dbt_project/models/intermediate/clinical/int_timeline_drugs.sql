{{ config(materialized='view') }}

select
    events.study_id,
    events.patient_id,
    events.start_day,
    json_extract_string(details.value, '$') as text
from {{ ref('stg_timeline') }} as events, json_each(events.details) as details
where
    regexp_full_match(events.event_type, 'TREATMENTS?|(SYSTEMIC.)?THERAPY')
    and regexp_full_match(upper(details.key), '(THERAPEUTIC_|REGIMEN_)?(AGENT|DRUG)S?(_NAME)?|REGIMEN')
