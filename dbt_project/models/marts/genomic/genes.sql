{{ config(tags=['across_studies']) }}

with mentioned as (
    select gene from {{ ref('int_mutations') }}
    union
    select gene from {{ ref('int_panel_genes') }}
    union
    select gene from {{ ref('common_genes') }}
)

select gene
from mentioned
where not {{ is_date('gene') }}
order by gene
