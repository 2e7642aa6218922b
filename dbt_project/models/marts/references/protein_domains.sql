{{ config(tags=['lookup']) }}

select distinct
    proteins.gene,
    domains.name,
    domains.protein_start,
    domains.protein_end
from {{ ref('stg_protein_domains') }} as domains
inner join {{ ref('proteins') }} as proteins using (accession)
where domains.protein_end <= proteins.length
