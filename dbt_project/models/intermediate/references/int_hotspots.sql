{{ config(tags=['lookup']) }}

-- A loaded list adds to the built-in one: Cancer Hotspots lacks some of the best known, such as JAK2 V617.
with sites as (
    {{ with_current_gene(ref('stg_hotspots')) }}
    union all by name
    select
        gene,
        unnest(string_split(sites, ' ')) as site
    from {{ ref('known_hotspots') }}
)

select
    gene,
    case
        when starts_with(site, 'X') then 'splice'
        when regexp_matches(site, '^[0-9]') then 'inframe'
        else 'residue'
    end as kind,
    cast(regexp_extract(site, '[0-9]+') as integer) as protein_start,
    cast(regexp_extract(site, '[0-9]+$') as integer) as protein_end,
    nullif(regexp_extract(site, '^[A-WYZ*]'), '') as residue,
    max(n_samples) as n_samples
from sites
group by all
