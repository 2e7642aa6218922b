select
    study_id,
    sample_id,
    {{ symbol('gene') }} as source_gene,
    reason
from {{ source('landing', 'unread_genes') }}
