{{ config(tags=['lookup']) }}

with ids as (
    select
        symbol,
        unnest([entrez_id, ensembl_id]) as gene_id
    from {{ ref('stg_gene_reference') }}
)

select
    ids.gene_id,
    min(coalesce(renames.gene, ids.symbol)) as gene
from ids
left join {{ ref('gene_renames') }} as renames on ids.symbol = renames.old_symbol
where ids.gene_id is not null
group by all
having count(distinct ids.symbol) = 1
