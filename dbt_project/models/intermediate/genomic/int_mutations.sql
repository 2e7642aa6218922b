-- Not from int_sample_names, so that the calls do not depend on the other genomic files.
with used_names as (
    select distinct
        study_id,
        sample_id as source_sample_id
    from {{ ref('stg_mutations') }}
),

names as (
    {{ sample_names('used_names') }}
),

reported as (
    select
        calls.* exclude (sample_id, tumor_allele_1, tumor_allele_2),  -- noqa: RF02
        names.sample_id,
        -- Older MAFs have the variant in the first tumor allele.
        if(
            coalesce(calls.tumor_allele_2, calls.reference_allele) = calls.reference_allele,
            calls.tumor_allele_1,
            calls.tumor_allele_2
        ) as alternate_allele,
        false as is_predicted
    from {{ ref('stg_mutations') }} as calls
    left join names on calls.study_id = names.study_id and calls.sample_id = names.source_sample_id
),

-- A tumor's matched normal decides which of its calls are somatic. Without one, the somatic model does.
of_tumors as (
    select
        calls.study_id,
        calls.sample_id,
        {{ symbol('calls.gene') }} as source_gene,
        calls.genome_build,
        calls.chromosome,
        calls.start_position,
        {{ maf_columns() }},
        calls.reference_allele,
        calls.alternate_allele,
        calls.protein_change,
        'Somatic' as mutation_status,
        calls.reference_reads,
        calls.alternate_reads,
        calls.is_somatic is null as is_predicted
    from {{ ref('int_tumor_features') }} as calls
    left join {{ ref('stg_somatic_scores') }} as scores using (study_id, sample_id, record, allele)
    where coalesce(calls.is_somatic, scores.is_predicted_somatic)
),

all_calls as (
    select * from reported
    union all by name
    select * from of_tumors
),

calls as (
    select
        all_calls.*,
        coalesce(symbols.gene, all_calls.source_gene, ids.gene) as gene
    from all_calls
    left join {{ ref('int_gene_symbols') }} as symbols on all_calls.source_gene = symbols.source_gene
    left join {{ ref('int_gene_ids') }} as ids on cast(all_calls.entrez_id as varchar) = ids.gene_id
),

flagged as (
    select
        calls.*,
        classes.is_nonsynonymous,
        coalesce(statuses.is_called, true) as is_called,
        coalesce(statuses.is_germline, false) as is_germline,
        {{ is_profiled('samples', 'calls.gene', ref('int_panel_genes')) }} as is_profiled
    from calls
    left join
        {{ ref('variant_classes') }} as classes
        on {{ term('calls.variant_classification') }} = classes.term
    left join {{ ref('call_statuses') }} as statuses on {{ term('calls.mutation_status') }} = statuses.term
    left join {{ ref('int_sample_assays') }} as samples
        on calls.study_id = samples.study_id and calls.sample_id = samples.sample_id
)

select
    *,
    if(
        reference_reads >= 0 and alternate_reads >= 0,
        alternate_reads / nullif(reference_reads + alternate_reads, 0),
        null
    ) as allele_fraction,
    coalesce(is_nonsynonymous and is_called and is_profiled and not {{ is_date('gene') }}, false)
        as is_counted
from flagged
