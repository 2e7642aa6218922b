with used as (
    select distinct
        study_id,
        filters
    from {{ ref('stg_mutations') }}
),

passing as (
    select list(term) as terms from {{ ref('tumor_terms') }}
    where vocabulary = 'maf_filter'
),

matched as (
    select
        used.*,
        list_has_all(passing.terms, regexp_extract_all(lower(coalesce(used.filters, '')), '[^;, ]+'))
            as is_pass
    from used
    cross join passing
)

-- A FILTER column in which nothing passes is in words of its own, and rejects nothing for certain.
select
    study_id,
    filters,
    if(bool_or(is_pass) over (partition by study_id), is_pass, null) as is_passing
from matched
