with findings as (
    select * from {{ ref('stg_issues') }}
    {% for topic in [
        'clinical', 'outcome', 'conflict', 'record', 'call', 'genomic', 'person', 'tumor', 'privacy'
    ] %}
        union all by name
        select * from {{ ref('int_' ~ topic ~ '_issues') }}
    {% endfor %}
)

select
    study_id,
    kind,
    detail,
    severity,
    patient_id,
    cast(n_affected as bigint) as n_affected,
    remedy
from findings
order by study_id asc, severity desc, kind asc, detail asc
