{{ config(materialized='view', tags=['lookup']) }}

select
    gene,
    is_oncogene,
    is_suppressor
from {{ ref('int_gene_roles') }}
