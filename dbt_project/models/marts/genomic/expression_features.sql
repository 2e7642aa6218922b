with studies as (
    {{ studies_to_build() }}
),

features as (
    select
        features.study_id,
        features.platform,
        features.feature_id,
        features.feature,
        features.is_shared,
        studies.build_key,
        coalesce(rules.value, 'largest_iqr') as collapse,
        coalesce(
            ids.gene, symbols.gene, if({{ is_date('features.source_gene') }}, null, features.source_gene)
        ) as gene
    from {{ ref('stg_expression_features') }} as features
    inner join studies on features.study_id = studies.study_id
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
    features.gene,
    -- A probe of several genes stands only for those that have no probe of their own.
    features.gene is not null and rank() over (
        partition by features.study_id, features.platform, features.gene
        order by
            features.is_shared asc,
            case features.collapse
                when 'largest_iqr' then round(spreads.quartiles[2] - spreads.quartiles[1], 9)
                when 'largest_mean' then round(spreads.mean, 9)
            end desc,
            if(features.collapse = 'mean', null, features.feature_id) asc
    ) = 1 as is_used,
    features.build_key
from features
left join spreads using (study_id, feature_id)
