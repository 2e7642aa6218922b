{% set without_organ = '(adeno ?squamous|(non ?)?squamous|large)( cell)?( carcinoma)?(,? nos)?'
    ~ '|adenocarcinoma(,? nos)?|adeno|adc|scc|sqcc|nos|other' %}
{% set may_name_organ = '(CANCER|TUMOU?R|DISEASE|PRIMARY)_?(TYPE|SITE)'
    ~ '|CANCER|DISEASE|DIAGNOSIS|PRIMARY|ORGAN|SITE' %}

with stated as (
    select study_id from {{ ref('stg_study') }}
    where cancer_type is not null
    union
    select study_id from {{ ref('int_study_rules') }}
    where rule = 'cancer_type'
    union
    select study_id from {{ ref('int_field_sources') }}
    where field = 'cancer_type'
    union
    select study_id from {{ ref('int_column_names') }}
    where regexp_full_match(short_key, '{{ may_name_organ }}')
),

histologies as (
    select
        readings.study_id,
        readings.attribute,
        regexp_full_match({{ term('readings.value') }}, '{{ without_organ }}') as names_no_organ,
        terms.meaning is not null as names_nsclc
    from {{ ref('int_field_readings') }} as readings
    semi join {{ ref('int_field_sources') }} using (study_id, field, attribute)
    anti join stated using (study_id)
    left join {{ ref('field_terms') }} as terms
        on terms.meaning = 'nsclc' and regexp_full_match({{ term('readings.value') }}, terms.pattern)
    where readings.field = 'histology' and not readings.means_unknown
)

select
    study_id,
    attribute,
    'nsclc' as cancer_type
from histologies
group by study_id, attribute
having bool_or(names_nsclc) and bool_and(names_nsclc or names_no_organ)
