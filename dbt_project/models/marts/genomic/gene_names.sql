{{ config(tags=['across_studies']) }}

with other_names as (
    select
        source_gene as name,
        unnest(coalesce(rivals, [gene])) as gene
    from {{ ref('int_gene_symbols') }}
    union
    select
        name,
        gene
    from {{ ref('everyday_gene_names') }}
),

symbols as (
    select gene from {{ ref('genes') }}
    union
    select gene from {{ ref('copy_number') }}
    union
    select unnest([gene, partner]) as gene from {{ ref('int_fusions') }}
    union
    {% for reference in ['gene_roles', 'gene_sets', 'proteins'] %}
        select gene from {{ ref(reference) }}
        union
    {% endfor %}
    select gene from {{ ref('hotspots') }}
    union
    select gene from {{ ref('expression_features') }}
    union
    select gene from other_names
    union
    select coalesce(renames.gene, reference.symbol) as gene
    from {{ ref('stg_gene_reference') }} as reference
    left join {{ ref('gene_renames') }} as renames on reference.symbol = renames.old_symbol
)

select
    gene as name,
    gene
from symbols
where gene is not null
union
select * from other_names
