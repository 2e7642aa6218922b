{# The one definition of "was profiled". The Python library renders these macros too, so they use no `ref`.
   `sample` names a relation with study_id, sample_id, panel_id and is_sequenced. `panel_genes`,
   `unread_genes` and `profiled_samples` name those tables. #}

{# The rule itself. The macros below differ only in how they look up `is_on_panel` and `is_unread`.
   An assay without a panel is an exome or genome. #}
{% macro profiling_rule(sample, is_on_panel, is_unread='false') -%}
    coalesce(
        {{ sample }}.is_sequenced and ({{ sample }}.panel_id is null or {{ is_on_panel }}) and not {{ is_unread }},
        false
    )
{%- endmacro %}

{# The key holds no null, because DuckDB compares such a key with every row of the table in turn. #}
{% macro is_listed(sample, id_column, gene, table) -%}
    (
        (coalesce({{ sample }}.study_id, ''), coalesce({{ sample }}.{{ id_column }}, ''), coalesce({{ gene }}, ''))
        in (select listed.study_id, listed.{{ id_column }}, listed.gene from {{ table }} as listed)
    )
{%- endmacro %}

{# Whether the sample's assay includes the gene, even if the sample has no calls. #}
{% macro assay_covers(sample, gene, panel_genes) -%}
    ({{ sample }}.panel_id is null or {{ is_listed(sample, 'panel_id', gene, panel_genes) }})
{%- endmacro %}

{# Whether the sample has calls from an assay that includes the gene. #}
{% macro is_assayed(sample, gene, panel_genes) -%}
    {{ profiling_rule(sample, is_listed(sample, 'panel_id', gene, panel_genes)) }}
{%- endmacro %}

{# Whether a mutation of the gene would have been seen in the sample, and understood. Each row of
   `unread_genes` is of an assayed gene, so the number profiled is the number assayed less its rows. #}
{% macro is_profiled(sample, gene, panel_genes, unread_genes) -%}
    {{ profiling_rule(
        sample, is_listed(sample, 'panel_id', gene, panel_genes), is_listed(sample, 'sample_id', gene, unread_genes)
    ) }}
{%- endmacro %}

{# The same answer for a view, after `profiling_joins`. DuckDB pushes a reader's choice of genes down through
   joins, but not through subqueries, and would then pair every sample with every gene. #}
{% macro is_profiled_by_joins(sample) -%}
    {{ profiling_rule(sample, '(on_panel.gene is not null)', '(unread.gene is not null)') }}
{%- endmacro %}

{% macro profiling_joins(sample, gene, panel_genes, unread_genes) -%}
    left join {{ panel_genes }} as on_panel
        on {{ sample }}.study_id = on_panel.study_id and {{ sample }}.panel_id = on_panel.panel_id
        and {{ gene }} = on_panel.gene
    left join {{ unread_genes }} as unread
        on {{ sample }}.study_id = unread.study_id and {{ sample }}.sample_id = unread.sample_id
        and {{ gene }} = unread.gene
{%- endmacro %}

{# Whether an alteration of the gene of this kind, 'copy_number' or 'fusion', would have been seen. #}
{% macro is_profiled_for(kind, sample, gene, panel_genes, profiled_samples) -%}
    (coalesce({{ sample }}.study_id, ''), coalesce({{ sample }}.sample_id, '')) in (
        select profiled.study_id, profiled.sample_id from {{ profiled_samples }} as profiled
        where profiled.kind = '{{ kind }}' and {{ assay_covers('profiled', gene, panel_genes) }}
    )
{%- endmacro %}
