{# The chance that two records of one person agree in a field.
   It is assumed: values are measured anew, and follow-up grows, between publications. #}
{% macro agreement_chance(field) -%}
    if({{ field }} = 'sex', 0.99, 0.8)
{%- endmacro %}

{# What a number may have become in a file that keeps so many decimals: rounded, or cut off. #}
{% macro roundings(number, decimals) -%}
    {% set scaled = number ~ ' * 10 ** ' ~ decimals %}
    {% set rounded, cut = 'round(' ~ scaled ~ ')', 'floor(' ~ scaled ~ ' + 1e-6)' %}
    if({{ rounded }} = {{ cut }}, [{{ rounded }}], [{{ rounded }}, {{ cut }}])
{%- endmacro %}

{# The weight in bits at which a pair is as likely as not to be one person, if two studies share only one. #}
{% macro weight_needed(n_patients, n_other_patients) -%}
    log2({{ n_patients }}) + log2({{ n_other_patients }})
{%- endmacro %}

{# The evidence in bits that a field gives of the profiles `one` and `other` being one person, or null if either
   lacks it. Numbers are compared at the precision of the coarser study. Blocking has already compared the ages. #}
{% macro match_weight(field) -%}
    {% set one, other = 'one.' ~ field, 'other.' ~ field %}
    {% set chance = agreement_chance("'" ~ field ~ "'") %}
    case least({{ one }}.decimals, {{ other }}.decimals)
        {% for decimals in [0, 1, 2] %}
            {% set gap = '(' ~ one ~ '.number - ' ~ other ~ '.number) * ' ~ 10 ** decimals %}
            {# The finer number may have been cut off, which widens the range that agrees by half. #}
            {% set is_finer = one ~ '.decimals > ' ~ other ~ '.decimals' %}
            {% set is_coarser = one ~ '.decimals < ' ~ other ~ '.decimals' %}
            when {{ decimals }} then case
                when
                    {{ field == 'age_years' }}
                    or {{ gap }} between if({{ is_coarser }}, -0.999, -0.501) and if({{ is_finer }}, 0.999, 0.501)
                    then greatest(0, log2(
                        {{ chance }} * ({{ one }}.n_known + {{ other }}.n_known)
                        / ({{ one }}.n_{{ decimals }} + {{ other }}.n_{{ decimals }})
                        / if({{ one }}.decimals = {{ other }}.decimals, 1, 1.5)
                    ))
                when {{ gap }} is not null then log2(1 - {{ chance }})
            end
        {% endfor %}
    end
{%- endmacro %}
