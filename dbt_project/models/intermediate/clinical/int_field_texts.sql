with entries as (
    select
        study_id,
        attribute,
        unnest(legend) as entry
    from {{ ref('int_column_names') }}
),

legends as (
    select
        study_id,
        attribute,
        try_cast(entry['code'] as double) as code,
        -- A code that the header gives twice has no label.
        if(count(distinct entry['label']) = 1, min(entry['label']), null) as label
    from entries
    group by all
)

select
    candidates.*,
    clinical.value,
    clinical.n_values,
    coalesce(nullif(regexp_extract(clinical.value, patterns.value, 1), ''), clinical.value) as written,
    legends.label is not null as is_labelled,
    -- A cell such as `1 - Male` carries its own label. In OS_STATUS, cBioPortal's `1:` has a meaning.
    coalesce(legends.label, if(
        candidates.kind = 'category'
        and (candidates.vocabulary != 'status' or candidates.yes_means is not null),
        regexp_replace(written, '^[0-9]{1,2}(\s*[:=.,)]\s*|\s+[-–]\s+)(\pL)', '\2'),
        written
    )) as text,
    case
        when candidates.kind = 'day' and dates.day is not null then dates.day
        when text = clinical.value then clinical.numeric_value
        else {{ number_in('text') }}
    end as numeric_value,
    if(text = clinical.value, clinical.bound, {{ bound_in('text') }}) as bound,
    {{ term('text') }} as term
from {{ ref('int_field_candidates') }} as candidates
inner join {{ ref('int_clinical_readings') }} as clinical
    on candidates.study_id = clinical.study_id and candidates.attribute = clinical.attribute
left join {{ ref('int_date_readings') }} as dates
    on clinical.study_id = dates.study_id and clinical.value = dates.value
left join legends
    on
        clinical.study_id = legends.study_id
        and clinical.attribute = legends.attribute
        and clinical.numeric_value = legends.code
left join {{ ref('int_study_rules') }} as patterns
    on
        candidates.study_id = patterns.study_id
        and candidates.field = patterns.field
        and patterns.rule = 'pattern'
