select distinct
    panels.study_id,
    panels.panel_id,
    coalesce(symbols.gene, panels.source_gene) as gene
from {{ ref('stg_panel_genes') }} as panels
left join {{ ref('int_gene_symbols') }} as symbols using (source_gene)
