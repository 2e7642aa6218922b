{{ config(tags=['across_studies']) }}

select
    oncotree_code,
    parent_code,
    name,
    main_type
from {{ source('landing', 'oncotree') }}
