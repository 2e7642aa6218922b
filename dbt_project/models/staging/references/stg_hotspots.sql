{{ config(tags=['across_studies']) }}

select
    {{ symbol('gene') }} as source_gene,
    site,
    cast(n_samples as integer) as n_samples
from {{ source('landing', 'hotspots') }}
