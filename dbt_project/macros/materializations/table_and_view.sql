{# Both replace dbt's own, which first build under another name. The build is private, and nobody reads it
   meanwhile. #}

{# With `partial` variables for the model, only the rows of its `studies` are replaced. Each of its `inputs`
   is cut down to those studies, so a model needs no SQL of its own for this. #}
{% materialization table, adapter='duckdb' %}
    {% set relation = this.incorporate(type='table') %}
    {% set partial = var('partial', {}).get(model.name) %}
    {% if partial %}
        {% set is_outdated = "study_id in ('" ~ partial.studies | join("', '") ~ "')" %}
        {% set query = namespace(text=sql) %}
        {% for input in partial.inputs %}
            {% set query.text = query.text.replace(input, '(from ' ~ input ~ ' where ' ~ is_outdated ~ ')') %}
        {% endfor %}
        {% call statement('main') %}
            delete from {{ relation }} where {{ is_outdated }};
            insert into {{ relation }} from ({{ query.text }}
            ) where {{ is_outdated }}
        {% endcall %}
        {% do adapter.commit() %}
    {% else %}
        {% do create_or_replace(relation, sql) %}
    {% endif %}
    {{ return({'relations': [relation]}) }}
{% endmaterialization %}

{% materialization view, adapter='duckdb' %}
    {% set relation = this.incorporate(type='view') %}
    {% do create_or_replace(relation, sql) %}
    {{ return({'relations': [relation]}) }}
{% endmaterialization %}

{% macro create_or_replace(relation, query) %}
    {% set existing = load_cached_relation(relation) %}
    {% if existing and existing.type != relation.type %}
        {% do adapter.drop_relation(existing) %}
    {% endif %}
    {% call statement('main') %}
        create or replace {{ relation.type }} {{ relation }} as {{ query }}
    {% endcall %}
    {% do adapter.commit() %}
{% endmacro %}
