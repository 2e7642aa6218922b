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
        calls.* exclude (  -- noqa: RF02
            sample_id, source_gene, protein_change, tumor_allele_1, tumor_allele_2  -- noqa: RF02
        ),
        names.sample_id,
        -- ANNOVAR lists every gene at the site, and names the one that is changed before its transcript.
        if(
            regexp_matches(calls.source_gene, '[;,(]'),
            {{ symbol("coalesce(
                nullif(regexp_extract(calls.protein_change, '^([^:]+):[^:]+:exon', 1), ''),
                regexp_extract(calls.source_gene, '^[^;,(]*')
            )") }},
            calls.source_gene
        ) as source_gene,
        {{ one_letter_protein_change('calls.protein_change') }} as protein_change,
        calls.protein_change as source_protein_change,
        verdicts.is_passing,
        -- Older MAFs have the variant in the first tumor allele.
        if(
            coalesce(calls.tumor_allele_2, calls.reference_allele) = calls.reference_allele,
            calls.tumor_allele_1,
            calls.tumor_allele_2
        ) as alternate_allele,
        false as is_predicted
    from {{ ref('stg_mutations') }} as calls
    left join names on calls.study_id = names.study_id and calls.sample_id = names.source_sample_id
    left join {{ ref('int_filter_verdicts') }} as verdicts
        on calls.study_id = verdicts.study_id and calls.filters is not distinct from verdicts.filters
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
        {{ one_letter_protein_change('calls.protein_change') }} as protein_change,
        calls.protein_change as source_protein_change,
        calls.trinucleotide as context,
        'Somatic' as mutation_status,
        true as is_passing,
        calls.reference_reads,
        calls.alternate_reads,
        calls.is_somatic is null as is_predicted
    from {{ ref('int_tumor_features') }} as calls
    left join {{ ref('stg_somatic_scores') }} as scores using (study_id, sample_id, record, allele)
    where coalesce(calls.is_somatic, scores.verdict = 'somatic')
),

all_calls as (
    select * from reported
    union all by name
    select * from of_tumors
),

calls as (
    select
        all_calls.*,
        case
            when ids.gene is not null and {{ is_date('all_calls.source_gene') }} then ids.gene
            else coalesce(symbols.gene, all_calls.source_gene, ids.gene)
        end as gene
    from all_calls
    left join {{ ref('int_gene_symbols') }} as symbols on all_calls.source_gene = symbols.source_gene
    left join {{ ref('int_gene_ids') }} as ids on cast(all_calls.entrez_id as varchar) = ids.gene_id
),

flagged as (
    select
        calls.*,
        classes.is_nonsynonymous,
        coalesce(statuses.is_called, true) and calls.is_passing as is_called,
        coalesce(statuses.is_germline, false) as is_germline,
        {{ is_assayed('samples', 'calls.gene', ref('int_panel_genes')) }} as is_profiled,
        -- What makes two rows one call. Null if a row says too little to tell.
        case
            when calls.start_position is not null
                then hash(
                    calls.study_id, calls.sample_id, coalesce(calls.chromosome, calls.gene),
                    calls.start_position, calls.reference_allele,
                    coalesce(calls.alternate_allele, calls.protein_change)
                )
            when calls.protein_change is not null
                then hash(calls.study_id, calls.sample_id, calls.gene, calls.protein_change)
        end as call_key
    from calls
    left join {{ ref('int_variant_classes') }} as classes
        on calls.study_id = classes.study_id and calls.variant_classification = classes.variant_classification
    left join {{ ref('call_statuses') }} as statuses on {{ term('calls.mutation_status') }} = statuses.term
    left join {{ ref('int_sample_assays') }} as samples
        on calls.study_id = samples.study_id and calls.sample_id = samples.sample_id
),

repeated_keys as (
    select call_key from flagged
    where sample_id is not null
    group by call_key
    having count(*) > 1
),

-- Only the few rows that share a key are sorted, to find the one that stands.
ranked as (
    select
        flagged.*,
        false as is_repeat
    from flagged
    anti join repeated_keys using (call_key)
    union all
    select
        flagged.*,
        row_number() over (
            partition by flagged.call_key, flagged.gene
            order by
                flagged.is_called desc, flagged.is_nonsynonymous is false asc, flagged.is_nonsynonymous desc,
                flagged.reference_reads + flagged.alternate_reads desc, hash(flagged) asc  -- noqa: RF02
        ) > 1 as is_repeat
    from flagged
    semi join repeated_keys using (call_key)
),

-- A call that names no sample could be anyone's. Counting only the others would give a frequency of 100%.
unplaced as (
    select distinct
        study_id,
        gene
    from flagged
    where sample_id is null and is_nonsynonymous is not false and is_called is not false
)

select
    ranked.*,
    if(
        ranked.reference_reads >= 0 and ranked.alternate_reads >= 0,
        ranked.alternate_reads / nullif(ranked.reference_reads + ranked.alternate_reads, 0),
        ranked.stated_fraction
    ) as allele_fraction,
    -- Whether it is, or for all that is known could be, a mutation of a protein.
    ranked.is_nonsynonymous is not false and ranked.is_called is not false and not ranked.is_repeat
        as may_count,
    coalesce(
        ranked.is_nonsynonymous and ranked.is_called and ranked.is_profiled and not ranked.is_repeat
        and unplaced.gene is null and not {{ is_date('ranked.gene') }},
        false
    ) as is_counted
from ranked
left join unplaced using (study_id, gene)
