{# The one definition of "was profiled". The Python library renders these macros too, so they use no `ref`.
   `sample` names a relation with study_id, sample_id, panel_id and is_sequenced. `panel_genes` and
   `unread_genes` name those tables. #}

{# Whether the sample's assay includes the gene. An assay without a panel is an exome or genome.
   The key holds no null, because DuckDB compares such a key with every row of the panels in turn. #}
{% macro assay_covers(sample, gene, panel_genes) -%}
    (
        {{ sample }}.panel_id is null
        or (coalesce({{ sample }}.study_id, ''), coalesce({{ sample }}.panel_id, ''), coalesce({{ gene }}, ''))
        in (select panels.study_id, panels.panel_id, panels.gene from {{ panel_genes }} as panels)
    )
{%- endmacro %}

{# Whether the sample has calls from an assay that includes the gene. #}
{% macro is_assayed(sample, gene, panel_genes) -%}
    coalesce({{ sample }}.is_sequenced and {{ assay_covers(sample, gene, panel_genes) }}, false)
{%- endmacro %}

{# Whether a mutation of the gene would have been seen in the sample, and understood. Each row of
   `unread_genes` is of an assayed gene, so the number profiled is the number assayed less its rows. #}
{% macro is_profiled(sample, gene, panel_genes, unread_genes) -%}
    (
        {{ is_assayed(sample, gene, panel_genes) }}
        and (coalesce({{ sample }}.study_id, ''), coalesce({{ sample }}.sample_id, ''), coalesce({{ gene }}, ''))
        not in (select unread.study_id, unread.sample_id, unread.gene from {{ unread_genes }} as unread)
    )
{%- endmacro %}
