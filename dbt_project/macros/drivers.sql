{# The columns of `int_mutations` that decide whether a call is a driver. #}
{% macro change_columns(calls) -%}
    {%- for column in [
        'study_id', 'gene', 'variant_classification', 'protein_change', 'coding_change', 'exon', 'genome_build',
        'start_position', 'end_position', 'alternate_allele', 'hotspot_flag', 'driver_flag',
    ] %}{{ calls }}.{{ column }}{{ ', ' if not loop.last }}{% endfor -%}
{%- endmacro %}

{# A study's own hotspot or driver flag as true or false, or null if it is absent or not understood. #}
{% macro flag_value(text) -%}
    case
        when {{ text }} is null then null
        when regexp_full_match(
            {{ text }}, '(?i)(putative[_ ]|likely[_ ]|predicted[_ ])?(driver|oncogenic)|y|yes|true|1(\.0)?'
        ) then true
        when regexp_full_match(
            {{ text }},
            '(?i)(putative[_ ]|likely[_ ])?(passenger|neutral)|unknown|inconclusive|resistance|vus|n|no|false|0(\.0)?'
        ) then false
    end
{%- endmacro %}

{# Whether a description in words says that MET's exon 14 is skipped. #}
{% macro names_met_exon_14(text) -%}
    regexp_matches({{ text }}, '(?i)ex(on)?[ _]?14[ _-]*(skip|splic|del)|(skipping|deletion) of exon 14')
{%- endmacro %}
