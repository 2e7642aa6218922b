{{ config(materialized='view') }}

select
    study_id,
    panel_id,
    gene
from {{ ref('int_panel_genes') }}
