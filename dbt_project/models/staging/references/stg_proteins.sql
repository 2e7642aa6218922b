{{ config(tags=['across_studies']) }}

select
    {{ symbol('gene') }} as source_gene,
    accession,
    cast(length as integer) as length
from {{ source('landing', 'proteins') }}
