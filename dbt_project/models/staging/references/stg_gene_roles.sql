{{ config(tags=['across_studies']) }}

select
    {{ symbol('gene') }} as source_gene,
    cast(is_oncogene as boolean) as is_oncogene,
    cast(is_suppressor as boolean) as is_suppressor,
    cast(is_inferred as boolean) as is_inferred
from {{ source('landing', 'gene_roles') }}
