with named as (
    select
        study_id,
        feature_id,
        platform,
        entrez_id,
        coalesce(label, gene, entrez_id) as feature,
        string_split(coalesce({{ known('gene') }}, entrez_id, ''), '///') as genes
    from {{ source('landing', 'expression_features') }}
),

one_per_gene as (
    select
        * exclude (genes),
        length(genes) > 1 as is_shared,
        nullif(trim(unnest(genes)), '') as name
    from named
)

select
    study_id,
    feature_id,
    platform,
    feature,
    is_shared,
    -- Among symbols, a number is one that a spreadsheet took for a date.
    case
        when name = entrez_id or regexp_matches(name, '^ENSG[0-9]+') then split_part(name, '.', 1)
        when avg(cast(regexp_full_match(name, '[0-9]+') as integer)) over (partition by study_id) > 0.5
            then name
    end as gene_id,
    if(
        gene_id is null and not regexp_matches(name, '_(at|st)$|^(ILMN_|A_[0-9]+_P)[0-9]+$|^\?'),
        {{ symbol("split_part(name, '|', 1)") }},
        null
    ) as source_gene
from one_per_gene
