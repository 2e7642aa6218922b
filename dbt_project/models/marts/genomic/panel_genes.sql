select distinct
    panels.study_id,
    panels.panel_id,
    coalesce(symbols.gene, {{ symbol('panels.gene') }}) as gene
from {{ source('landing', 'panel_genes') }} as panels
left join {{ ref('int_gene_symbols') }} as symbols on {{ symbol('panels.gene') }} = symbols.source_gene
