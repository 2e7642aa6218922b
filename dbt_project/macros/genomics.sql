{# A symbol in HGNC's letter case: upper, except for the `orf` of an open reading frame. #}
{% macro symbol(name) -%}
    regexp_replace(upper({{ name }}), '^C([0-9]+|X|Y)ORF', 'C\1orf')
{%- endmacro %}

{# 1 to 22, X or Y. pandas writes 1 as `1.0` in a column with gaps. #}
{% macro chromosome(name) -%}
    regexp_replace(
        regexp_replace(regexp_replace(upper({{ name }}), '^CHR|\.0$', '', 'g'), '^23$', 'X'), '^24$', 'Y'
    )
{%- endmacro %}

{% macro genome_build(name) -%}
    regexp_replace(
        regexp_replace({{ name }}, '^(hg19|b?37|grch37)$', 'GRCh37', 'i'), '^(hg38|38|grch38)$', 'GRCh38', 'i'
    )
{%- endmacro %}

{# A TCGA barcode names a sample in its first 15 characters, and an aliquot in the rest. #}
{% macro sample_of(barcode) -%}
    regexp_replace({{ barcode }}, '^(TCGA-\w\w-\w{4}-[0-9]{2})[A-Z]?(-.*)?$', '\1')
{%- endmacro %}

{# For each (study_id, source_sample_id) in the relation `used`, the listed sample that it names, else itself.
   A genomic file can name a TCGA sample by the longer barcode of its aliquot, and an only sample by its patient. #}
{% macro sample_names(used) -%}
    select
        used.study_id,
        used.source_sample_id,
        coalesce(
            first(listed.sample_id order by listed.sample_id != used.source_sample_id, listed.sample_id),
            used.source_sample_id
        ) as sample_id,
        count(listed.sample_id) > 0 as is_listed
    from {{ used }} as used
    left join {{ ref('int_lone_samples') }} as lone
        on used.study_id = lone.study_id and used.source_sample_id = lone.patient_id
    left join {{ ref('stg_subjects') }} as listed
        on
            used.study_id = listed.study_id
            and {{ sample_of('coalesce(lone.sample_id, used.source_sample_id)') }}
            = {{ sample_of('listed.sample_id') }}
    where used.source_sample_id is not null
    group by used.study_id, used.source_sample_id
{%- endmacro %}

{# Whether a symbol such as SEPT2 became a date: `2-Sep`, `Sep-02`, `2020-09-02` or a count of days. #}
{% macro is_date(name) -%}
    regexp_full_match(
        {{ name }},
        '[0-9]{1,2}[-. ](FEB|MAR|APR|SEP|OCT|NOV|DEC)([-. ][0-9]{2,4})?|(FEB|MAR|APR|SEP|OCT|NOV|DEC)-[0-9]{2}'
        || '|[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{1,4}( .*)?|[34][0-9]{4}'
    )
{%- endmacro %}

{# What is left of a sample's name without letter case, punctuation and leading zeros. #}
{% macro loose_name(name) -%}
    regexp_replace(regexp_replace(upper({{ name }}), '(^|[^0-9])0+([0-9])', '\1\2', 'g'), '[^A-Z0-9]', '', 'g')
{%- endmacro %}

{# One of the 96 classes of substitution, such as A[C>T]G, from reference bases with the call in their middle.
   MSK's `Ref_Tri` has three bases, and is on the strand of C or T already. #}
{% macro trinucleotide_change(context, reference, alternate) -%}
    {%- set middle = '(length(' ~ context ~ ') + 1) // 2' -%}
    {%- set bases = 'upper(' ~ context ~ '[' ~ middle ~ ' - 1:' ~ middle ~ ' + 1])' -%}
    {%- set change = 'upper(' ~ reference ~ " || '>' || " ~ alternate ~ ')' -%}
    {%- set opposite_change = 'translate(' ~ change ~ ", 'ACGT', 'TGCA')" -%}
    case
        when {{ context }} is null or length({{ context }}) % 2 = 0 then null
        when not regexp_full_match({{ bases }} || {{ change }}, '[ACGT]{3}(A>[CGT]|C>[AGT]|G>[ACT]|T>[ACG])') then null
        when {{ bases }}[2] = {{ change }}[1] and {{ bases }}[2] in ('C', 'T')
            then {{ bases }}[1] || '[' || {{ change }} || ']' || {{ bases }}[3]
        when {{ bases }}[2] = {{ change }}[1]
            then translate({{ bases }}[3] || '[' || {{ change }} || ']' || {{ bases }}[1], 'ACGT', 'TGCA')
        when length({{ context }}) = 3 and {{ bases }}[2] = {{ opposite_change }}[1] and {{ bases }}[2] in ('C', 'T')
            then {{ bases }}[1] || '[' || {{ opposite_change }} || ']' || {{ bases }}[3]
    end
{%- endmacro %}
