{{ config(materialized='view', tags=['across_studies']) }}

select
    genome_build,
    chromosome,
    start_position,
    reference_allele,
    alternate_allele,
    n_patients,
    only_patients
from {{ ref('int_normal_panel') }}
