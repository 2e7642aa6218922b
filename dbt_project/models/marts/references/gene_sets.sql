{{ config(tags=['lookup']) }}

with loaded as (
    {{ with_current_gene(ref('stg_gene_sets')) }}
)

select
    collection,
    gene_set,
    gene
from loaded
union
select
    'pathways' as collection,
    gene_set,
    unnest(string_split(genes, ' ')) as gene
from {{ ref('known_pathways') }}
where not {{ is_loaded('pathways') }}
