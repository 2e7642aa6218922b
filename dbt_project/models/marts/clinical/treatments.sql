{{ config(materialized='view') }}

select
    study_id,
    patient_id,
    line,
    agents,
    start_day,
    stop_day,
    has_checkpoint_inhibitor,
    last_day,
    is_ongoing,
    stop_reason,
    line_source,
    source_text
from {{ ref('int_treatment_lines') }}
