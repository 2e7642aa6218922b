{{ config(materialized='view', tags=['lookup']) }}

select
    signature,
    context,
    probability
from {{ ref('stg_signatures') }}
