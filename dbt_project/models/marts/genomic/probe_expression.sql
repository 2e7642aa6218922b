with unmapped as (
    select distinct
        study_id,
        feature_id,
        feature
    from {{ ref('int_expression_features') }}
    qualify count(gene) over (partition by study_id, platform) = 0
)

select
    cells.study_id,
    names.sample_id,
    unmapped.feature as probe,
    cells.value
from {{ ref('stg_expression') }} as cells
inner join unmapped using (study_id, feature_id)
inner join {{ ref('int_sample_names') }} as names
    on cells.study_id = names.study_id and cells.sample_id = names.source_sample_id
where cells.value is not null
