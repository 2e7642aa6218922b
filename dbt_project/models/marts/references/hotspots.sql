{{ config(materialized='view', tags=['lookup']) }}

select
    gene,
    kind,
    protein_start,
    protein_end,
    residue,
    n_samples
from {{ ref('int_hotspots') }}
