{{ config(tags=['across_studies']) }}

select
    reference,
    collection,
    origin,
    version,
    licence,
    credit,
    checksum,
    cast(n_rows as bigint) as n_rows
from {{ source('landing', 'reference_files') }}
