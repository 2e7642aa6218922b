{{ config(tags=['lookup']) }}

with recursive codes as (
    select * from {{ ref('stg_oncotree') }}
    union all by name
    select * from {{ ref('known_oncotree') }}
    where not {{ is_loaded('oncotree') }}
),

tree as (
    select
        oncotree_code,
        name,
        main_type,
        name as tissue,
        parent_code,
        [oncotree_code] as ancestor_codes
    from codes
    where parent_code is null
    union all
    select
        codes.oncotree_code,
        codes.name,
        coalesce(codes.main_type, tree.main_type) as main_type,
        tree.tissue,
        codes.parent_code,
        list_prepend(codes.oncotree_code, tree.ancestor_codes) as ancestor_codes
    from tree
    inner join codes on tree.oncotree_code = codes.parent_code
)

select * from tree
