with samples as (
    select * from {{ ref('int_sample_assays') }}
    where is_sequenced
),

assays as (
    select
        study_id,
        panel_id,
        is_sequenced,
        count(*) filter (is_index_sample) as n_patients,
        count(*) as n_samples
    from samples
    group by all
),

coverage as (
    select
        assays.*,
        genes.gene,
        {{ is_assayed('assays', 'genes.gene', ref('int_panel_genes')) }} as is_assayed
    from assays
    cross join {{ ref('genes') }} as genes
),

assayed as (
    select
        study_id,
        gene,
        cast(sum(if(is_assayed, n_patients, 0)) as bigint) as n_patients,
        cast(sum(if(is_assayed, n_samples, 0)) as bigint) as n_samples
    from coverage
    group by all
),

calls as (
    select distinct
        study_id,
        sample_id,
        gene
    from {{ ref('int_mutations') }}
    where is_counted
),

mutated as (
    select
        calls.study_id,
        calls.gene,
        count(*) filter (samples.is_index_sample) as n_patients,
        count(*) as n_samples
    from calls
    inner join samples using (study_id, sample_id)
    group by all
),

unread as (
    select
        unread_genes.study_id,
        unread_genes.gene,
        count(*) filter (samples.is_index_sample) as n_patients,
        count(*) as n_samples
    from {{ ref('unread_genes') }} as unread_genes
    inner join samples using (study_id, sample_id)
    group by all
)

select
    assayed.study_id,
    assayed.gene,
    coalesce(mutated.n_patients, 0) as n_mutated,
    assayed.n_patients - coalesce(unread.n_patients, 0) as n_profiled,
    n_mutated / nullif(n_profiled, 0) as frequency,
    coalesce(mutated.n_samples, 0) as n_mutated_samples,
    assayed.n_samples - coalesce(unread.n_samples, 0) as n_profiled_samples
from assayed
left join mutated using (study_id, gene)
left join unread using (study_id, gene)
