with attributes as (
    select distinct
        study_id,
        attribute,
        {{ column_key('attribute') }} as column_key
    from {{ ref('int_clinical') }}
),

column_rules as (
    select
        study_id,
        field,
        {{ column_key('value') }} as column_key
    from {{ ref('int_study_rules') }}
    where rule = 'column'
),

known_names as (
    select
        field,
        priority,
        pattern,
        yes_means,
        no_means
    from {{ ref('field_columns') }}
    union all
    select
        fields.field,
        0 as priority,
        upper(fields.field) as pattern,
        yes_no.yes_means,
        yes_no.no_means
    from {{ ref('fields') }} as fields
    left join {{ ref('field_columns') }} as yes_no on fields.field = yes_no.field and yes_no.yes_means = 'yes'
),

-- A study's own endpoint is any X that has both X_MONTHS and X_STATUS.
endpoint_names as (
    select distinct
        attributes.study_id,
        endpoints.endpoint,
        endpoints.pattern
    from attributes
    cross join {{ ref('endpoints') }} as endpoints
    union all
    select
        times.study_id,
        times.column_key[:-8] as endpoint,
        times.column_key[:-8] as pattern
    from attributes as times
    semi join attributes as statuses
        on times.study_id = statuses.study_id and times.column_key[:-8] || '_STATUS' = statuses.column_key
    anti join
        {{ ref('endpoints') }} as endpoints
        on regexp_full_match(times.column_key[:-8], endpoints.pattern)
    where ends_with(times.column_key, '_MONTHS')
),

by_name as (
    select
        attributes.study_id,
        attributes.attribute,
        known_names.field,
        known_names.priority,
        known_names.yes_means,
        known_names.no_means
    from attributes
    inner join known_names on regexp_full_match(attributes.column_key, known_names.pattern)
    union all
    select
        attributes.study_id,
        attributes.attribute,
        lower(endpoint_names.endpoint) || '_' || parts.part as field,
        parts.priority,
        parts.yes_means,
        parts.no_means
    from attributes
    inner join endpoint_names using (study_id)
    inner join {{ ref('endpoint_parts') }} as parts
        on
            regexp_full_match(
                attributes.column_key, '(' || endpoint_names.pattern || ')_(' || parts.suffix || ')'
            )
),

-- A column that a rule names is its field's only candidate. For a yes-or-no field, its 1 then means yes.
candidates as (
    select by_name.*
    from by_name
    anti join column_rules using (study_id, field)
    union all
    select
        attributes.study_id,
        attributes.attribute,
        column_rules.field,
        -1 as priority,
        coalesce(by_name.yes_means, own_name.yes_means) as yes_means,
        coalesce(by_name.no_means, own_name.no_means) as no_means
    from attributes
    inner join column_rules using (study_id, column_key)
    left join by_name using (study_id, attribute, field)
    left join known_names as own_name on column_rules.field = own_name.field and own_name.priority = 0
)

select
    candidates.study_id,
    candidates.field,
    candidates.attribute,
    min(candidates.priority) as priority,
    min(candidates.yes_means) as yes_means,
    min(candidates.no_means) as no_means,
    coalesce(fields.kind, parts.kind) as kind,
    coalesce(fields.field, parts.part) as vocabulary,
    fields.minimum,
    fields.maximum,
    fields.other_unit
from candidates
left join {{ ref('fields') }} as fields using (field)
left join {{ ref('endpoint_parts') }} as parts
    on fields.field is null and ends_with(candidates.field, '_' || parts.part)
group by all
