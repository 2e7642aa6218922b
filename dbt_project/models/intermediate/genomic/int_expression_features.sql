with split as (
    select
        *,
        string_split(coalesce(genes, entrez_id, ''), '///') as names
    from {{ ref('stg_expression_features') }}
),

one_per_name as (
    select
        * exclude (genes, names),
        length(names) > 1 as is_shared,
        nullif(trim(unnest(names)), '') as name
    from split
),

identified as (
    select
        *,
        -- Numbers are Entrez IDs if most names are. Among symbols, they are dates that a spreadsheet made.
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
    from one_per_name
),

features as (
    select
        features.study_id,
        features.platform,
        features.feature_id,
        features.feature,
        features.is_shared,
        features.source_gene,
        coalesce(rules.value, 'largest_iqr') as collapse,
        coalesce(
            ids.gene, symbols.gene, if({{ is_date('features.source_gene') }}, null, features.source_gene)
        ) as gene
    from identified as features
    left join {{ ref('int_gene_symbols') }} as symbols on features.source_gene = symbols.source_gene
    left join {{ ref('int_gene_ids') }} as ids on features.gene_id = ids.gene_id
    left join {{ ref('int_study_rules') }} as rules
        on features.study_id = rules.study_id and rules.rule = 'collapse'
),

rivals as (
    select distinct
        study_id,
        feature_id
    from features
    where gene is not null
    qualify count(*) over (partition by study_id, platform, gene) > 1
),

spreads as (
    select
        cells.study_id,
        cells.feature_id,
        quantile_cont(cells.value, [0.25, 0.75]) as quartiles,
        avg(cells.value) as mean
    from {{ ref('stg_expression') }} as cells
    semi join rivals using (study_id, feature_id)
    group by all
)

select
    features.study_id,
    features.platform,
    features.feature_id,
    features.feature,
    features.source_gene,
    features.gene,
    -- A probe of several genes is used only for those genes that have no probe of their own.
    features.gene is not null and rank() over (
        partition by features.study_id, features.platform, features.gene
        order by
            features.is_shared asc,
            case features.collapse
                when 'largest_iqr' then round(spreads.quartiles[2] - spreads.quartiles[1], 9)
                when 'largest_mean' then round(spreads.mean, 9)
            end desc,
            if(features.collapse = 'mean', null, features.feature_id) asc
    ) = 1 as is_used
from features
left join spreads using (study_id, feature_id)
