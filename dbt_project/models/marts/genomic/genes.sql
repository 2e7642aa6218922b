with mentioned as (
    select gene from {{ ref('mutations') }}
    union
    select gene from {{ ref('panel_genes') }}
    union
    select gene from {{ ref('common_genes') }}
)

select gene
from mentioned
where not {{ is_date('gene') }}
order by gene
