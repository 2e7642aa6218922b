{{ config(materialized='view') }}

select
    study_id,
    sample_id,
    gene,
    source_gene,
    entrez_id,
    protein_change,
    variant_classification,
    variant_type,
    genome_build,
    chromosome,
    start_position,
    end_position,
    reference_allele,
    alternate_allele,
    reference_reads,
    alternate_reads,
    allele_fraction,
    mutation_status,
    is_predicted,
    is_nonsynonymous,
    is_germline,
    is_called,
    is_profiled,
    is_counted
from {{ ref('int_mutations') }}
