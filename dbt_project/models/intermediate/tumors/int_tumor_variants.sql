{{ config(materialized='view') }}

with filters as (
    select
        list(term) filter (where meaning = 'passing') as passing,
        list(term) as of_snps
    from {{ ref('tumor_terms') }}
    where vocabulary = 'filter'
),

judged as (
    select
        variants.*,
        concat(variants.reference_allele, variants.alternate_allele) similar to '[ACGT]{2}' as is_snv,
        variants.filters = 'PASS'
        or list_has_all(filters.passing, string_split(lower(variants.filters), ';')) as is_passing,
        variants.filters = 'PASS'
        or list_has_all(filters.of_snps, string_split(lower(variants.filters), ';')) as is_passing_as_snp,
        variants.consequence_term is not null as is_annotated,
        case
            when variants.consequence_term = 'none' then null
            when is_annotated then nullif(coalesce(classes.consequence, 'unknown'), 'none')
        end as consequence
    from {{ ref('stg_tumor_variants') }} as variants
    cross join filters
    left join {{ ref('variant_classes') }} as classes
        on replace(variants.consequence_term, '_', ' ') = classes.term
)

-- Where the file lacks an annotation, the test that needs it drops no variant.
select
    * exclude (filters),
    is_snv and is_passing_as_snp and depth >= 10 and coalesce(population_frequency >= 0.01, is_in_dbsnp)
        as is_common_snp,
    case
        when not coalesce(alternate_reads > 0 and depth > 0, false) then 'no_reads'
        when not is_on_target then 'off_target'
        when not is_passing then 'filtered'
        when is_annotated and consequence is null then 'not_coding'
        when population_frequency >= 0.01 then 'common'
    end as dropped_as
from judged
