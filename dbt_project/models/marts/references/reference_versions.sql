{{ config(tags=['lookup']) }}

{% set seeds = {
    'hotspots': 'known_hotspots', 'gene_roles': 'known_gene_roles', 'pathways': 'known_pathways',
    'oncotree': 'known_oncotree', 'domains': 'known_proteins',
} %}

with seeds as (
    {% for reference, seed in seeds.items() %}
        select
            '{{ reference }}' as reference,
            sha256(string_agg(cast(seed as varchar), chr(10) order by seed)) as checksum,
            count(*) as n_rows
        from {{ ref(seed) }} as seed  -- noqa: AL05
        {% if not loop.last %}union all{% endif %}
    {% endfor %}
),

loaded as (
    select * from {{ ref('stg_reference_files') }}
)

select
    reference,
    collection,
    origin,
    version,
    licence,
    credit,
    checksum,
    n_rows
from loaded
union all by name
select
    seeds.*,
    credits.credit,
    'built in' as origin,
    left(seeds.checksum, 8) as version,
    'MIT' as licence,
    if(seeds.reference = 'pathways', 'pathways', null) as collection
from seeds
inner join {{ ref('built_in_references') }} as credits using (reference)
where
    case seeds.reference
        when 'hotspots' then true
        when 'gene_roles' then true
        when 'domains' then not exists (select 1 from {{ ref('stg_proteins') }})
        else seeds.reference not in (select loaded.reference from loaded)
    end
