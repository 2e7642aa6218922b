with rules as (
    select
        study_id,
        rule,
        field,
        term,
        value,
        1 as precedence
    from {{ source('settings', 'study_rules') }}
    union all
    select
        study_id,
        rule,
        field,
        term,
        value,
        2 as precedence
    from {{ ref('study_rules') }}
)

select
    study_id,
    rule,
    field,
    term,
    nullif(value, '') as value
from rules
qualify row_number() over (partition by study_id, rule, field, lower(term) order by precedence, term) = 1
