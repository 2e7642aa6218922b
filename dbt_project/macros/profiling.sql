{# The one definition of "was profiled". The Python library renders these macros too, so they use no `ref`.
   `sample` names a relation with study_id, panel_id and is_sequenced; `panel_genes` names the panels' table. #}

{# Whether the sample's assay includes the gene. An assay without a panel is an exome or genome.
   The key holds no null, because DuckDB compares such a key with every row of the panels in turn. #}
{% macro assay_covers(sample, gene, panel_genes) -%}
    (
        {{ sample }}.panel_id is null
        or (coalesce({{ sample }}.study_id, ''), coalesce({{ sample }}.panel_id, ''), coalesce({{ gene }}, ''))
        in (select panels.study_id, panels.panel_id, panels.gene from {{ panel_genes }} as panels)
    )
{%- endmacro %}

{# Whether a mutation of the gene would have been seen in the sample. #}
{% macro is_profiled(sample, gene, panel_genes) -%}
    coalesce({{ sample }}.is_sequenced and {{ assay_covers(sample, gene, panel_genes) }}, false)
{%- endmacro %}
