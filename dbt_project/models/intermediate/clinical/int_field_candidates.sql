with attributes as (
    select * from {{ ref('int_column_names') }}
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
    select
        cast(null as varchar) as study_id,
        endpoint,
        pattern
    from {{ ref('endpoints') }}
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
        on regexp_full_match(times.column_key[:-8], {{ name_pattern('endpoints.pattern') }})
    where ends_with(times.column_key, '_MONTHS')
),

patterns as (
    select
        null as study_id,
        *
    from known_names
    union all by name
    select
        endpoint_names.study_id,
        lower(endpoint_names.endpoint) || '_' || parts.part as field,
        parts.priority,
        -- The part may come first, as in censOS.
        format('({0})({1})|({1})_({0})', endpoint_names.pattern, parts.suffix) as pattern,
        parts.yes_means,
        parts.no_means
    from endpoint_names
    cross join {{ ref('endpoint_parts') }} as parts
),

-- Each pattern is compiled once, and tried on all names together: a table can have thousands.
all_keys as (
    select string_agg(distinct column_key || chr(10) || short_key, chr(10)) as lines from attributes
),

fitting_keys as (
    select distinct
        patterns.* exclude (pattern),  -- noqa: RF02
        unnest(regexp_extract_all(
            all_keys.lines, '(?m)^(?:' || {{ name_pattern('patterns.pattern') }} || ')$'
        )) as fitting_key
    from patterns
    cross join all_keys
),

by_name as (
    select
        attributes.study_id,
        attributes.attribute,
        fitting_keys.field,
        fitting_keys.priority,
        fitting_keys.yes_means,
        fitting_keys.no_means,
        fitting_keys.fitting_key = attributes.column_key as fits_whole_name
    from attributes
    inner join fitting_keys on fitting_keys.fitting_key in (attributes.column_key, attributes.short_key)
    where coalesce(fitting_keys.study_id = attributes.study_id, true)
),

named_by_rule as (
    select
        attributes.study_id,
        attributes.attribute,
        column_rules.field
    from attributes
    inner join column_rules using (study_id, column_key)
),

-- A column that a rule names is its field's only candidate. For a yes-or-no field, its 1 then means yes.
candidates as (
    select by_name.*
    from by_name
    anti join column_rules using (study_id, field)
    union all
    -- Other vital statuses stay, to be checked against the named one.
    select by_name.*
    from by_name
    semi join named_by_rule using (study_id, field)
    anti join named_by_rule as same using (study_id, field, attribute)
    where by_name.field = 'os_status'
    union all
    select
        named_by_rule.study_id,
        named_by_rule.attribute,
        named_by_rule.field,
        -1 as priority,
        coalesce(by_name.yes_means, own_name.yes_means) as yes_means,
        coalesce(by_name.no_means, own_name.no_means) as no_means,
        coalesce(by_name.fits_whole_name, false) as fits_whole_name
    from named_by_rule
    -- What a name such as CNSR says of 0 and 1 holds for the status of any endpoint.
    left join by_name
        on
            named_by_rule.study_id = by_name.study_id
            and named_by_rule.attribute = by_name.attribute
            and (
                named_by_rule.field = by_name.field
                or (ends_with(named_by_rule.field, '_status') and ends_with(by_name.field, '_status'))
            )
    left join known_names as own_name on named_by_rule.field = own_name.field and own_name.priority = 0
)

select
    candidates.study_id,
    candidates.field,
    candidates.attribute,
    min(candidates.priority) as priority,
    min(candidates.yes_means) as yes_means,
    min(candidates.no_means) as no_means,
    -- A header's own legend outranks what its name says of 1 and 0.
    bool_or(candidates.fits_whole_name or attributes.legend is null) as name_tells_codes,
    coalesce(fields.kind, parts.kind) as kind,
    coalesce(fields.field, parts.part) as vocabulary,
    fields.minimum,
    fields.maximum,
    fields.other_unit
from candidates
inner join attributes using (study_id, attribute)
left join {{ ref('fields') }} as fields using (field)
left join {{ ref('endpoint_parts') }} as parts
    on fields.field is null and ends_with(candidates.field, '_' || parts.part)
group by all
