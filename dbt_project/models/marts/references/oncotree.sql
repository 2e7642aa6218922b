{{ config(materialized='view', tags=['lookup']) }}

select
    oncotree_code,
    name,
    main_type,
    tissue,
    parent_code,
    ancestor_codes
from {{ ref('int_oncotree') }}
