{{ config(tags=['across_studies']) }}

select
    collection,
    gene_set,
    {{ symbol('gene') }} as source_gene
from {{ source('landing', 'gene_sets') }}
