{{ config(tags=['across_studies']) }}

select
    symbol,
    previous_symbols,
    aliases,
    entrez_id,
    ensembl_id
from {{ source('landing', 'gene_reference') }}
