{# A finite number, or null. #}
{% macro finite(text) -%}
    if(isfinite(try_cast({{ text }} as double)), try_cast({{ text }} as double), null)
{%- endmacro %}

{# The number in a value such as `12.5`, `>89`, `90+` or `50%`. #}
{% macro number_in(text) -%}
    {{ finite(
        "regexp_extract(" ~ text ~ ", '^(?:[<>]=?|[≤≥])?\\s*([-+]?[0-9.]+(?:[eE][-+]?[0-9]+)?)\\s*%?\\+?$', 1)"
    ) }}
{%- endmacro %}

{# `<`, `<=`, `>` or `>=` if the value is only a bound. #}
{% macro bound_in(text) -%}
    nullif(regexp_extract(
        regexp_replace(replace(replace({{ text }}, '≤', '<='), '≥', '>='), '^[0-9.]+\s*%?\+$', '>='), '^[<>]=?'
    ), '')
{%- endmacro %}

{# Whether a number that may be only a bound is at least a limit; null if the bound allows both. #}
{% macro is_at_least(number, bound, limit) -%}
    (case
        when {{ number }} > {{ limit }} or {{ number }} = {{ limit }} and {{ bound }} is distinct from '<'
            then if({{ bound }} like '<%', null, true)
        when {{ number }} is not null then if({{ bound }} like '>%', null, false)
    end)
{%- endmacro %}

{# The date of a day that counts from the epoch of spreadsheets, as those of `int_date_readings` do. #}
{% macro date_of(day) -%}
    try(date '1899-12-30' + cast({{ day }} as integer))
{%- endmacro %}
