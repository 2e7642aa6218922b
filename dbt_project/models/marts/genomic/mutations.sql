with studies as (
    {{ studies_to_build() }}
),

calls as (
    select
        calls.* exclude (sample_id),  -- noqa: RF02
        studies.build_key,
        names.sample_id,
        coalesce(symbols.gene, calls.source_gene, ids.gene) as gene
    from {{ ref('stg_mutations') }} as calls
    inner join studies on calls.study_id = studies.study_id
    left join {{ ref('int_sample_names') }} as names
        on calls.study_id = names.study_id and calls.sample_id = names.source_sample_id
    left join {{ ref('int_gene_symbols') }} as symbols on calls.source_gene = symbols.source_gene
    left join {{ ref('int_gene_ids') }} as ids on cast(calls.entrez_id as varchar) = ids.gene_id
),

flagged as (
    select
        calls.*,
        classes.is_nonsynonymous,
        coalesce(statuses.is_called, true) as is_called,
        coalesce(statuses.is_germline, false) as is_germline,
        coalesce(samples.is_sequenced and (samples.panel_id is null or panels.gene is not null), false)
            as is_profiled
    from calls
    left join
        {{ ref('variant_classes') }} as classes
        on {{ term('calls.variant_classification') }} = classes.term
    left join {{ ref('call_statuses') }} as statuses on {{ term('calls.mutation_status') }} = statuses.term
    left join {{ ref('int_sample_assays') }} as samples
        on calls.study_id = samples.study_id and calls.sample_id = samples.sample_id
    left join {{ ref('panel_genes') }} as panels
        on
            samples.study_id = panels.study_id
            and samples.panel_id = panels.panel_id
            and calls.gene = panels.gene
)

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
    if(
        reference_reads >= 0 and alternate_reads >= 0,
        alternate_reads / nullif(reference_reads + alternate_reads, 0),
        null
    )
        as allele_fraction,
    mutation_status,
    is_predicted,
    is_nonsynonymous,
    is_germline,
    is_called,
    is_profiled,
    coalesce(is_nonsynonymous and is_called and is_profiled and not {{ is_date('gene') }}, false)
        as is_counted,
    build_key
from flagged
