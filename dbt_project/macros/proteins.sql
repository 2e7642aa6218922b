{# G12C, from `p.G12C`, `g12c`, `ENSP00000256078.4:p.(Gly12Cys)` or the first of ANNOVAR's
   `KRAS:NM_004985:...:p.G12C`. A stop is `*`. Words, such as `exon 19 deletion`, stay as they are.
   The Python library renders this macro too, so it uses no `ref`. #}
{% macro one_letter_protein_change(text) -%}
    {%- set letters = {
        'Ala': 'A', 'Arg': 'R', 'Asn': 'N', 'Asp': 'D', 'Cys': 'C', 'Gln': 'Q', 'Glu': 'E', 'Gly': 'G',
        'His': 'H', 'Ile': 'I', 'Leu': 'L', 'Lys': 'K', 'Met': 'M', 'Phe': 'F', 'Pro': 'P', 'Ser': 'S',
        'Thr': 'T', 'Trp': 'W', 'Tyr': 'Y', 'Val': 'V', 'Sec': 'U', 'Xaa': 'X', 'Ter': '*', 'Stop': '*',
        '%3D': '=',
    } -%}
    {%- set residue = '(' ~ letters | join('|') ~ '|[A-Z*=])' -%}
    {%- set bare -%}
        if(
            regexp_matches({{ text }}, '^[^ ]*:'),
            regexp_extract({{ text }}, ':p\.\(?([^,;)]*)', 1),
            regexp_replace({{ text }}, '^[pP]\.? ?\((.*)\)$|^[pP]\. ?|^\((.*)\)$', '\1\2')
        )
    {%- endset -%}
    case
        -- The usual forms need none of the slow replacements.
        when regexp_full_match({{ text }}, 'p\.[A-Z][0-9]+[A-WYZ*=]') then {{ text }}[3:]
        when regexp_full_match({{ text }}, 'p\.[A-Z][0-9]+(_splice|[A-Z]?fs\*?[0-9]*)') then {{ text }}[3:]
        when upper({{ text }}) = 'UNKNOWN' then null
        -- One residue for another can be read in any letter case.
        when regexp_full_match({{ bare }}, '(?i){{ residue }}[0-9]+{{ residue }}') then regexp_replace(
            {{ 'replace(' * letters | length }}upper({{ bare }})
            {%- for long, short in letters.items() %}, '{{ long | upper }}', '{{ short }}'){% endfor %},
            'X$', '*'
        )
        when regexp_matches({{ bare }}, '^{{ residue }}*-?[0-9]') then regexp_replace(
            {{ 'replace(' * letters | length }}{{ bare }}
            {%- for long, short in letters.items() %}, '{{ long }}', '{{ short }}'){% endfor %},
            'fsX', 'fs*'
        )
        else nullif({{ bare }}, '')
    end
{%- endmacro %}
