with studies as (
    {{ studies_to_build() }}
),

features as (
    select
        features.study_id,
        features.feature_id,
        studies.build_key,
        coalesce(symbols.gene, features.source_gene) as gene,
        count(*)
            over (partition by features.study_id, coalesce(symbols.gene, features.source_gene))
            as n_of_gene
    from {{ ref('stg_expression_features') }} as features
    inner join studies using (study_id)
    left join {{ ref('int_gene_symbols') }} as symbols using (source_gene)
    where not {{ is_date('features.source_gene') }}
),

spreads as (
    select
        cells.study_id,
        cells.feature_id,
        quantile_cont(cells.value, 0.75) - quantile_cont(cells.value, 0.25) as iqr
    from {{ ref('stg_expression') }} as cells
    inner join features using (study_id, feature_id)
    where features.n_of_gene > 1
    group by all
),

chosen as (
    select features.*
    from features
    left join spreads using (study_id, feature_id)
    qualify
        row_number() over (
            partition by features.study_id, features.gene order by spreads.iqr desc, features.feature_id asc
        ) = 1
)

select
    cells.study_id,
    names.sample_id,
    chosen.gene,
    cells.value,
    chosen.build_key
from {{ ref('stg_expression') }} as cells
inner join chosen using (study_id, feature_id)
inner join {{ ref('int_sample_names') }} as names
    on cells.study_id = names.study_id and cells.sample_id = names.source_sample_id
where cells.value is not null
