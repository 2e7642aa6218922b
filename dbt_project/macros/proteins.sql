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
    {%- set run = "regexp_extract(" ~ bare ~ ", '^[A-Z]+')" -%}
    {%- set start = "try_cast(regexp_extract(" ~ bare ~ ", '[0-9]+') as integer)" -%}
    {%- set place = '[A-Z][0-9]+(?:_[A-Z][0-9]+)?' -%}
    {%- set words = ['delins', 'del', 'dup', 'ins', 'fs'] -%}
    case
        -- The usual forms need none of the slow replacements.
        when regexp_full_match({{ text }}, 'p\.[A-Z][0-9]+[A-WYZ*=]') then {{ text }}[3:]
        when regexp_full_match({{ text }}, 'p\.[A-Z][0-9]+(_splice|[A-Z]?fs\*?[0-9]*)') then {{ text }}[3:]
        when upper({{ text }}) = 'UNKNOWN' then null
        -- One residue for another can be read in any letter case.
        when regexp_full_match({{ bare }}, '(?i){{ residue }}[0-9]+{{ residue }}') then regexp_replace(
            {{ replace_each('upper(' ~ bare ~ ')', letters | map('upper') | list, letters.values() | list) }},
            'X$', '*'
        )
        -- Older MAFs write E746_A750del as ELREA746del.
        when regexp_full_match({{ bare }}, '[A-Z]{2,}[0-9]{1,6}del')
            and {{ run }} not in ('EX', 'EXON', 'IVS') then format(
            '{}{}_{}{}del', {{ run }}[1], {{ start }}, {{ run }}[-1], {{ start }} + length({{ run }}) - 1
        )
        -- In one-letter form, E746_A750DEL or e746_a750del.
        when regexp_full_match({{ bare }}, '(?i){{ place }}(del|dup|(del)?ins[A-Z*]+|[A-Z]?fs\*?[0-9]*)')
            and {{ bare }} in (upper({{ bare }}), lower({{ bare }})) then
            {{ 'regexp_replace(' * words | length }}upper({{ bare }})
            {%- for word in words %}, '^({{ place }}[A-Z]??){{ word | upper }}', '\1{{ word }}'){% endfor %}
        -- The residues that are deleted or duplicated go without saying.
        when regexp_matches({{ bare }}, '^{{ residue }}*-?[0-9]') then regexp_replace(
            replace(
                {{ replace_each(bare, letters | list, letters.values() | list) }},
                'fsX', 'fs*'
            ),
            '(_[A-Z][0-9]+(?:del|dup))[A-Z]+(ins|$)|([0-9](?:del|dup))[A-Z](ins|$)', '\1\2\3\4'
        )
        else nullif({{ bare }}, '')
    end
{%- endmacro %}

{# The text with each of the words replaced by its counterpart, from left to right. #}
{% macro replace_each(text, words, counterparts) -%}
    array_to_string(list_transform(
        regexp_extract_all({{ text }}, '{{ words | join("|") }}|.'),
        lambda word: coalesce(list_extract({{ counterparts }}, list_position({{ words }}, word)), word)
    ), '')
{%- endmacro %}
