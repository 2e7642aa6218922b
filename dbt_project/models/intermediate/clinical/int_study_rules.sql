with stated as (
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
    union all
    select
        study_id,
        rule,
        field,
        term,
        value,
        3 as precedence
    from {{ source('landing', 'rules') }}
),

-- A table whose patients are all from immunotherapy studies is one too.
inherited as (
    select
        links.study_id,
        'immunotherapy' as rule,
        'true' as value,
        4 as precedence
    from {{ source('landing', 'patient_links') }} as links
    left join stated on links.other_study_id = stated.study_id and stated.rule = 'immunotherapy'
    group by links.study_id
    having bool_and(stated.value is not distinct from 'true')
),

rules as (
    select * from stated
    union all by name
    select * from inherited
)

select
    study_id,
    rule,
    field,
    term,
    nullif(value, '') as value
from rules
qualify row_number() over (partition by study_id, rule, field, lower(term) order by precedence, term) = 1
