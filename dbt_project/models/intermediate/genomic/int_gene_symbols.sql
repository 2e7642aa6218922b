{{ config(tags=['lookup']) }}

with reference as (
    select * from {{ ref('stg_gene_reference') }}
),

other_names as (
    {% for column in ['previous_symbols', 'aliases'] %}
        select
            symbol as gene,
            {{ loop.index }} as rank,
            trim(unnest(regexp_split_to_array({{ column }}, '[|,]'))) as name
        from reference
        {% if not loop.last %}union all{% endif %}
    {% endfor %}
),

-- A current symbol outranks a previous one, which outranks an alias.
best_names as (
    select
        {{ symbol('name') }} as source_gene,
        gene
    from other_names
    where upper(name) not in (select upper(reference.symbol) from reference) and name not in ('', '-')
    qualify rank = min(rank) over (partition by upper(name))
),

from_reference as (
    select
        best_names.source_gene,
        list_sort(list(distinct coalesce(renames.gene, best_names.gene))) as genes
    from best_names
    left join {{ ref('gene_renames') }} as renames on best_names.gene = renames.old_symbol
    group by all
)

-- The built-in renames settle what cancer panels mean by symbols that HGNC leaves ambiguous, such as MLL2.
select
    old_symbol as source_gene,
    gene,
    cast(null as varchar[]) as rivals
from {{ ref('gene_renames') }}
union all
select
    source_gene,
    if(length(genes) = 1, genes[1], source_gene) as gene,
    if(length(genes) = 1, null, genes) as rivals
from from_reference
where
    source_gene not in (select renames.old_symbol from {{ ref('gene_renames') }} as renames)
    and source_gene not in (select renames.gene from {{ ref('gene_renames') }} as renames)
