{# The big tables keep a study's rows for as long as its `build_key` stays the same. #}

{% macro delete_outdated_studies() -%}
    {% if is_incremental() %}
        delete from {{ this }}
        where build_key not in (select build_key from {{ source('settings', 'studies') }})
    {% endif %}
{%- endmacro %}

{% macro studies_to_build() -%}
    select study_id, build_key from {{ source('settings', 'studies') }}
    {% if is_incremental() %} where build_key not in (select distinct build_key from {{ this }}) {% endif %}
{%- endmacro %}
