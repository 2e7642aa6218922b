{{ config(materialized='view') }}

with stated as (
    {% for model in ['stg_settings_study_rules', 'study_rules', 'stg_rules'] %}
        select
            study_id,
            rule,
            field,
            term,
            value,
            {{ loop.index }} as precedence
        from {{ ref(model) }}
        {% if not loop.last %}union all{% endif %}
    {% endfor %}
)

select
    study_id,
    rule,
    field,
    term,
    nullif(value, '') as value
from stated
qualify row_number() over (partition by study_id, rule, field, lower(term) order by precedence, term) = 1
