with used as (
    select distinct
        study_id,
        feature_id,
        gene,
        count(*) over (partition by study_id, platform, gene) > 1 as is_averaged
    from {{ ref('int_expression_features') }}
    where is_used
),

cells as not materialized (
    select
        cells.study_id,
        names.sample_id,
        used.gene,
        cells.value,
        used.is_averaged
    from {{ ref('stg_expression') }} as cells
    inner join used using (study_id, feature_id)
    inner join {{ ref('int_sample_names') }} as names
        on cells.study_id = names.study_id and cells.sample_id = names.source_sample_id
    where cells.value is not null
)

-- Two branches, so that the millions of values that need no mean are not grouped.
select * exclude (is_averaged) from cells
where not is_averaged
union all
select
    study_id,
    sample_id,
    gene,
    avg(value) as value
from cells
where is_averaged
group by all
