select
    study_id,
    panel_id,
    {{ symbol('gene') }} as source_gene
from {{ source('landing', 'panel_genes') }}
