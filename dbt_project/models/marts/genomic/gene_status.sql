{{ config(materialized='view') }}

with mutated as (
    select distinct
        study_id,
        sample_id,
        gene
    from {{ ref('mutations') }}
    where is_counted
)

select
    samples.study_id,
    samples.sample_id,
    genes.gene,
    case
        when mutated.gene is not null then 'mutated'
        when
            samples.is_sequenced and (samples.panel_id is null or panel_genes.gene is not null)
            then 'wild_type'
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
left join {{ ref('panel_genes') }} as panel_genes
    on
        samples.study_id = panel_genes.study_id
        and samples.panel_id = panel_genes.panel_id
        and genes.gene = panel_genes.gene
