with studies as (
    {{ studies_to_build() }}
),

used as (
    select distinct
        features.study_id,
        features.feature_id,
        features.gene,
        features.build_key,
        count(*) over (partition by features.study_id, features.platform, features.gene) > 1 as is_averaged
    from {{ ref('expression_features') }} as features
    semi join studies using (study_id)
    where features.is_used
),

cells as not materialized (
    select
        cells.study_id,
        names.sample_id,
        used.gene,
        cells.value,
        used.build_key,
        used.is_averaged
    from {{ ref('stg_expression') }} as cells
    inner join used using (study_id, feature_id)
    inner join {{ ref('int_sample_names') }} as names
        on cells.study_id = names.study_id and cells.sample_id = names.source_sample_id
    where cells.value is not null
)

-- Apart, so that the millions of values that need no mean are not grouped.
select * exclude (is_averaged) from cells
where not is_averaged
union all
select
    study_id,
    sample_id,
    gene,
    avg(value) as value,
    build_key
from cells
where is_averaged
group by all
