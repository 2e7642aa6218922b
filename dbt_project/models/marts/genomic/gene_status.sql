{{ config(materialized='view') }}

with mutated as (
    select distinct
        study_id,
        sample_id,
        gene
    from {{ ref('mutations') }}
    where is_counted
)

-- One select, because DuckDB does not push a reader's join or subquery on genes down through a second.
select
    samples.study_id,
    samples.sample_id,
    genes.gene,
    case
        when mutated.gene is not null then 'mutated'
        when {{ is_profiled_by_joins('samples') }} then 'wild_type'
        else 'not_profiled'
    end as status,
    samples.has_predicted_calls and status != 'not_profiled' as is_predicted
from {{ ref('samples') }} as samples
cross join {{ ref('genes') }} as genes
left join mutated
    on
        samples.study_id = mutated.study_id
        and samples.sample_id = mutated.sample_id
        and genes.gene = mutated.gene
{{ profiling_joins('samples', 'genes.gene', ref('panel_genes'), ref('unread_genes')) }}
