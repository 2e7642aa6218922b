{% set details = {
    'line': 'LINE|LINE_OF_THERAPY|(TREATMENT|THERAPY)_LINE',
    'text': '(THERAPEUTIC_|REGIMEN_)?(AGENT|DRUG)S?(_NAME)?|REGIMEN',
    'stop_reason': 'REASON_(STOPPED|FOR_STOP(PING)?|TREATMENT_ENDED)|STOP_REASON'
} %}

with events as (
    select
        *,
        list_transform(json_keys(details), lambda key: upper(key)) as keys,
        json_extract_string(details, '$.*') as texts
    from {{ ref('stg_timeline') }}
    where
        regexp_full_match(event_type, 'TREATMENTS?|(SYSTEMIC.)?THERAPY')
        -- The GDC also lists the treatments that were not given.
        and lower(coalesce(details ->> 'treatment_or_therapy', 'yes')) = 'yes'
),

of_timelines as (
    select
        study_id,
        patient_id,
        start_day,
        stop_day,
        {% for column, pattern in details.items() %}
            nullif(array_to_string(
                list_where(texts, list_transform(keys, lambda key: regexp_full_match(key, '{{ pattern }}'))),
                ' + '
            ), '') as {{ column }},
        {% endfor %}
        coalesce(lower(details ->> 'treatment_outcome') = 'treatment ongoing', false) as is_ongoing,
        false as has_dates
    from events
)

select * from of_timelines
where text is not null
union all by name
select * exclude (unread_day) from {{ ref('int_sheet_treatments') }}
