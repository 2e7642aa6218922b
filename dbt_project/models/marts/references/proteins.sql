{{ config(tags=['lookup']) }}

with entries as (
    {{ with_current_gene(ref('stg_proteins')) }}
    union all by name
    select * from {{ ref('known_proteins') }}
    where not exists (select 1 from {{ ref('stg_proteins') }})
)

-- Of a gene with several proteins, such as CDKN2A, the longest.
select
    gene,
    accession,
    cast(length as integer) as length
from entries
qualify row_number() over (partition by gene order by length desc, accession asc) = 1
