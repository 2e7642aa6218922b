{{ config(tags=['lookup']) }}

with loaded as (
    {{ with_current_gene(ref('stg_gene_roles')) }}
),

-- An inferred role ranks below the built-in one: most of IntOGen's cohorts take KEAP1 for an oncogene.
ranked as (
    select
        gene,
        is_oncogene,
        is_suppressor,
        if(is_inferred, 3, 1) as rank
    from loaded
    union all
    select
        gene,
        is_oncogene,
        is_suppressor,
        2 as rank
    from {{ ref('known_gene_roles') }}
),

best as (
    select * from ranked
    qualify rank = min(rank) over (partition by gene)
)

select
    gene,
    bool_or(is_oncogene) as is_oncogene,
    bool_or(is_suppressor) as is_suppressor
from best
group by gene
