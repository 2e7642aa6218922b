with calls as (
    select
        study_id,
        sample_id,
        gene,
        case
            when sample_id is null then 'call_without_sample'
            when {{ is_date('gene') }} then 'gene_is_a_date'
            when is_nonsynonymous is null then 'unknown_variant_class'
        end as reason
    from {{ ref('int_mutations') }}
    where may_count and not is_counted
),

samples as (
    select * from {{ ref('int_sample_assays') }}
    where is_sequenced
),

-- The symbols that a spreadsheet turns into dates, and their successors.
date_genes as (
    select prefixes.prefix || numbers.number as gene
    from unnest(['SEPT', 'SEPTIN', 'MARCH', 'MARCHF']) as prefixes (prefix)
    cross join range(1, 15) as numbers (number)
    union all
    select unnest(['MARC1', 'MARC2', 'MTARC1', 'MTARC2', 'DEC1', 'DELEC1', 'SEP15', 'SELENOF']) as gene
),

doubts as (
    select * from calls
    where reason = 'unknown_variant_class'
    union all by name
    select
        calls.* exclude (gene),  -- noqa: RF02
        date_genes.gene
    from calls
    cross join date_genes
    where calls.reason = 'gene_is_a_date'
    union all by name
    select
        calls.* exclude (sample_id),  -- noqa: RF02
        samples.sample_id
    from calls
    inner join samples using (study_id)
    where calls.reason = 'call_without_sample'
    union all by name
    select
        features.study_id,
        features.sample_id,
        coalesce(symbols.gene, {{ symbol('features.gene') }}) as gene,
        if(scores.verdict is null, 'candidates_without_label', 'uncertain_calls') as reason
    from {{ ref('int_tumor_features') }} as features
    left join {{ ref('stg_somatic_scores') }} as scores using (study_id, sample_id, record, allele)
    left join {{ ref('int_gene_symbols') }} as symbols on {{ symbol('features.gene') }} = symbols.source_gene
    where features.is_somatic is null and coalesce(scores.verdict = 'uncertain', true)
    union all by name
    select
        findings.study_id,
        findings.sample_id,
        coalesce(symbols.gene, findings.source_gene) as gene,
        findings.reason
    from {{ ref('stg_unread_genes') }} as findings
    left join {{ ref('int_gene_symbols') }} as symbols using (source_gene)
),

counted as (
    select * from {{ ref('int_mutations') }}
    where is_counted
)

select
    doubts.study_id,
    doubts.sample_id,
    doubts.gene,
    min(doubts.reason) as reason
from doubts
inner join samples using (study_id, sample_id)
anti join counted using (study_id, sample_id, gene)
where doubts.gene is not null and {{ is_assayed('samples', 'doubts.gene', ref('int_panel_genes')) }}
group by all
