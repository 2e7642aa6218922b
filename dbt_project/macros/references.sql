{# A relation's rows, with its `source_gene` as the current symbol `gene`. #}
{% macro with_current_gene(rows) -%}
    select
        listed.* exclude (source_gene),
        coalesce(symbols.gene, listed.source_gene) as gene
    from {{ rows }} as listed
    left join {{ ref('int_gene_symbols') }} as symbols on listed.source_gene = symbols.source_gene
{%- endmacro %}

{# Whether the workspace has loaded this reference. #}
{% macro is_loaded(reference) -%}
    exists (select 1 from {{ ref('stg_reference_files') }} as loaded where loaded.reference = '{{ reference }}')
{%- endmacro %}
