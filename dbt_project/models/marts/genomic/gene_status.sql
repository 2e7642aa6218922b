{{ config(materialized='view') }}

with mutated as (
    select distinct
        study_id,
        sample_id,
        gene
    from {{ ref('mutations') }}
    where is_counted
),

statuses as (
    select
        samples.study_id,
        samples.sample_id,
        samples.has_predicted_calls,
        genes.gene,
        case
            when mutated.gene is not null then 'mutated'
            when {{ is_profiled('samples', 'genes.gene', ref('panel_genes'), ref('unread_genes')) }}
                then 'wild_type'
            else 'not_profiled'
        end as status
    from {{ ref('samples') }} as samples
    cross join {{ ref('genes') }} as genes
    left join mutated
        on
            samples.study_id = mutated.study_id
            and samples.sample_id = mutated.sample_id
            and genes.gene = mutated.gene
)

select
    study_id,
    sample_id,
    gene,
    status,
    has_predicted_calls and status != 'not_profiled' as is_predicted
from statuses
