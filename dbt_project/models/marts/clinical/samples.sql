with call_counts as (
    select
        study_id,
        sample_id,
        -- A call that is listed under two overlapping genes is still one.
        count(distinct call_key) + count(*) filter (call_key is null) as n_calls,
        bool_or(is_nonsynonymous is null or is_called is null) as has_unread_calls
    from {{ ref('int_mutations') }}
    where may_count and (is_profiled or sample_id is null) and not is_germline
    group by all
),

-- A report's findings are a choice among a tumor's mutations, so their number is no burden.
without_counts as (
    select study_id from call_counts
    where sample_id is null
    union
    select study_id from {{ ref('stg_profiles') }}
    where profile = 'findings'
),

counted as (
    select
        assays.*,
        coalesce(assays.panel_id, if(assays.is_sequenced, 'exome', null)) as assay,
        case
            when call_counts.has_unread_calls or without_counts.study_id is not null then null
            when assays.is_sequenced and assays.has_known_genes then coalesce(call_counts.n_calls, 0)
        end as n_nonsynonymous
    from {{ ref('int_sample_assays') }} as assays
    left join call_counts using (study_id, sample_id)
    left join without_counts using (study_id)
),

with_tmb as (
    select
        counted.*,
        tumors.sample_id is not null and tumors.truth_source is null as has_predicted_calls,
        case
            when counted.tmb_per_mb is not null then counted.tmb_per_mb
            when tumors.sample_id is null then counted.n_nonsynonymous / sizes.megabases
            else coalesce(tumors.matched_tmb_per_mb, tumors.corrected_tmb_per_mb)
        end as tmb
    from counted
    left join {{ ref('int_tumor_burden') }} as tumors using (study_id, sample_id)
    left join {{ ref('assay_sizes') }} as sizes using (assay)
)

select
    with_tmb.study_id,
    with_tmb.sample_id,
    with_tmb.patient_id,
    with_tmb.is_index_sample,
    with_tmb.sample_type,
    with_tmb.sample_timing,
    with_tmb.sample_class,
    with_tmb.is_sequenced,
    with_tmb.panel_id,
    with_tmb.has_predicted_calls and with_tmb.is_sequenced as has_predicted_calls,
    with_tmb.n_nonsynonymous,
    with_tmb.tmb as tmb_per_mb,
    case
        when with_tmb.tmb_per_mb is not null then 'study'
        when with_tmb.tmb is not null then if(with_tmb.has_predicted_calls, 'predicted', 'computed')
    end as tmb_source,
    if(with_tmb.tmb is null, null, coalesce(rules.value, with_tmb.assay, 'unspecified')) as tmb_assay,
    with_tmb.pdl1_percent,
    case
        when {{ is_at_least('with_tmb.pdl1_percent', 'with_tmb.pdl1_bound', 50) }} then 'high'
        when not {{ is_at_least('with_tmb.pdl1_percent', 'with_tmb.pdl1_bound', 1) }} then 'negative'
        when with_tmb.pdl1_percent is not null and with_tmb.pdl1_bound is null then 'low'
        else with_tmb.pdl1_category
    end as pdl1_category,
    with_tmb.purity,
    with_tmb.tmb_bound,
    with_tmb.pdl1_bound
from with_tmb
left join
    {{ ref('int_study_rules') }} as rules
    on with_tmb.study_id = rules.study_id and rules.rule = 'tmb_assay'
