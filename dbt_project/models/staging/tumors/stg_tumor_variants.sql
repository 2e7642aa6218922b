with terms as (
    select * from {{ ref('tumor_terms') }}
),

filters as (
    select
        list(term) filter (where meaning = 'passing') as passing,
        list(term) as of_snps
    from terms
    where vocabulary = 'filter'
),

typed as (
    select
        variants.study_id,
        variants.sample_id,
        cast(variants.record as integer) as record,
        cast(variants.allele as integer) as allele,
        {{ chromosome('variants.chromosome') }} as chromosome,
        cast(variants.start_position as bigint) as start_position,
        variants.reference_allele,
        variants.alternate_allele,
        concat(variants.reference_allele, variants.alternate_allele) similar to '[ACGT]{2}' as is_snv,
        variants.filters = 'PASS'
        or list_has_all(filters.passing, string_split(lower(variants.filters), ';')) as is_passing,
        variants.filters = 'PASS'
        or list_has_all(filters.of_snps, string_split(lower(variants.filters), ';')) as is_passing_as_snp,
        try_cast(variants.depth as integer) as depth,
        try_cast(variants.reference_reads as integer) as reference_reads,
        try_cast(variants.alternate_reads as integer) as alternate_reads,
        try_cast(variants.major_reads as integer) as major_reads,
        variants.gene,
        variants.consequence is not null as is_annotated,
        consequences.meaning as consequence,
        variants.protein_change,
        cast(variants.population_frequency as double) as population_frequency,
        cast(variants.cosmic_count as double) as cosmic_count,
        variants.is_in_dbsnp = 'true' as is_in_dbsnp,
        variants.context,
        coalesce(variants.is_on_target != 'false', true) as is_on_target,
        try_cast(variants.normal_depth as integer) as normal_depth,
        try_cast(variants.normal_alternate_reads as integer) as normal_alternate_reads,
        variants.somatic_status
    from {{ source('landing', 'tumor_variants') }} as variants
    cross join filters
    left join terms as consequences
        on variants.consequence = consequences.term and consequences.vocabulary = 'consequence'
)

-- A filter whose annotation the file lacks drops nothing.
select
    *,
    is_snv and is_passing_as_snp and depth >= 10 and coalesce(population_frequency >= 0.01, is_in_dbsnp)
        as is_common_snp,
    case
        when not coalesce(alternate_reads > 0 and depth > 0, false) then 'no_reads'
        when not is_on_target then 'off_target'
        when not is_passing then 'filtered'
        when is_annotated and consequence is null then 'not_coding'
        when population_frequency >= 0.01 then 'common'
    end as dropped_as
from typed
