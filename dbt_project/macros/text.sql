{# A column's name without letter case and punctuation. Python's `column_key` must give the same. #}
{% macro column_key(name) -%}
    trim(regexp_replace(upper({{ name }}), '[^\pL\pN]+', '_', 'g'), '_')
{%- endmacro %}

{# A value in lower case, with single spaces between its words. #}
{% macro term(value) -%}
    trim(regexp_replace(lower({{ value }}), '[\s\pZ_–-]+', ' ', 'g'))
{%- endmacro %}

{# The value, unless it is a way of writing "no value". A seed cannot hold the word null. #}
{% macro known(value) -%}
    case when nullif(lower({{ value }}), 'null') not in (select gaps.term from {{ ref('null_terms') }} as gaps)
        then {{ value }} end
{%- endmacro %}

{# A few of a group's values, for a message. #}
{% macro examples(value) -%}
    array_to_string(list_sort(list(distinct left({{ value }}, 40)))[:5], ', ')
    || if(count(distinct left({{ value }}, 40)) > 5, ', ...', '')
{%- endmacro %}

{# A seed's pattern for a column's name, in which words may run together, as in CamelCase. #}
{% macro name_pattern(pattern) -%}
    replace({{ pattern }}, '_', '_?')
{%- endmacro %}

{# A command-line argument, quoted if a shell would otherwise change it. #}
{% macro shell_word(text) -%}
    if(
        regexp_full_match({{ text }}, '[\w:=.,+/@%-]+'),
        {{ text }},
        '''' || replace({{ text }}, '''', '''\''''') || ''''
    )
{%- endmacro %}
