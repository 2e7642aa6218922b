with samples as (
    select * from {{ ref('int_sample_assays') }}
    where is_sequenced
),

by_assay as (
    select
        study_id,
        panel_id,
        count(*) filter (is_index_sample) as n_patients,
        count(*) as n_samples
    from samples
    group by all
),

on_exomes as (
    select
        study_id,
        coalesce(sum(n_patients) filter (panel_id is null), 0) as n_patients,
        coalesce(sum(n_samples) filter (panel_id is null), 0) as n_samples
    from by_assay
    group by all
),

on_panels as (
    select
        by_assay.study_id,
        panel_genes.gene,
        sum(by_assay.n_patients) as n_patients,
        sum(by_assay.n_samples) as n_samples
    from by_assay
    inner join {{ ref('panel_genes') }} as panel_genes using (study_id, panel_id)
    group by all
),

calls as (
    select distinct
        study_id,
        sample_id,
        gene
    from {{ ref('mutations') }}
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
)

select
    on_exomes.study_id,
    genes.gene,
    coalesce(mutated.n_patients, 0) as n_mutated,
    cast(on_exomes.n_patients + coalesce(on_panels.n_patients, 0) as bigint) as n_profiled,
    n_mutated / nullif(n_profiled, 0) as frequency,
    coalesce(mutated.n_samples, 0) as n_mutated_samples,
    cast(on_exomes.n_samples + coalesce(on_panels.n_samples, 0) as bigint) as n_profiled_samples
from on_exomes
cross join {{ ref('genes') }} as genes
left join on_panels using (study_id, gene)
left join mutated using (study_id, gene)
