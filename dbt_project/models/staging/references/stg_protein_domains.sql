{{ config(tags=['across_studies']) }}

select
    accession,
    name,
    cast(protein_start as integer) as protein_start,
    cast(protein_end as integer) as protein_end
from {{ source('landing', 'protein_domains') }}
