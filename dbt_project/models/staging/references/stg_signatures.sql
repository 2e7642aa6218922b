{{ config(tags=['across_studies']) }}

select
    signature,
    context,
    cast(probability as double) as probability
from {{ source('landing', 'signatures') }}
