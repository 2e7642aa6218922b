with studies as (
    {{ studies_to_build() }}
),

unmapped as (
    select distinct
        features.study_id,
        features.feature_id,
        features.feature,
        features.build_key
    from {{ ref('expression_features') }} as features
    semi join studies using (study_id)
    qualify count(features.gene) over (partition by features.study_id, features.platform) = 0
)

select
    cells.study_id,
    names.sample_id,
    unmapped.feature as probe,
    cells.value,
    unmapped.build_key
from {{ ref('stg_expression') }} as cells
inner join unmapped using (study_id, feature_id)
inner join {{ ref('int_sample_names') }} as names
    on cells.study_id = names.study_id and cells.sample_id = names.source_sample_id
where cells.value is not null
