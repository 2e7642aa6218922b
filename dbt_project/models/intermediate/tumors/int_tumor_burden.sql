with counts as (
    select
        features.study_id,
        features.sample_id,
        count(*) as n_candidates,
        count(*) filter (where features.is_somatic) as n_somatic,
        median(features.vaf) filter (where features.is_somatic) as median_somatic_vaf,
        sum(cast(scores.is_predicted_somatic as integer)) as n_predicted,
        sum(cast(scores.verdict = 'uncertain' as integer)) as n_uncertain,
        -- Rounded, so that the order of adding makes no difference.
        round(sum(scores.probability), 6) as n_expected,
        round(sum(scores.share_in_tmb), 6) as n_in_tmb,
        -- The variance adds Poisson sampling of the calls to the uncertainty of each call.
        1.96 * sqrt(1 + sum(scores.probability * (2 - scores.probability))) as margin,
        bool_or(
            features.consequence = 'unknown' and coalesce(features.is_somatic, scores.is_predicted_somatic)
        ) as has_unread_calls,
        any_value(scores.purity) as purity,
        any_value(scores.ploidy) as ploidy,
        bool_or(scores.is_starter_model and scores.is_nearly_pure) as is_too_pure,
        any_value(scores.scheme) as scheme,
        any_value(scores.is_starter_model) as is_starter_model
    from {{ ref('int_tumor_features') }} as features
    left join {{ ref('stg_somatic_scores') }} as scores using (study_id, sample_id, record, allele)
    group by all
),

joined as (
    select
        samples.*,
        counts.* exclude (study_id, sample_id, n_candidates, n_predicted, n_in_tmb, purity),  -- noqa: RF02
        coalesce(counts.n_candidates, 0) as n_candidates,
        if(counts.n_candidates is null, 0, counts.n_predicted) as n_predicted,
        if(counts.n_candidates is null, 0, counts.n_in_tmb) as n_in_tmb,
        counts.purity as estimated_purity,
        -- No TMB unless each call's consequence is known: calls outside genes could be counted in it.
        if(samples.has_consequences and counts.has_unread_calls is not true, samples.megabases, null)
            as divisor,
        -- Among thousands of common variants, even a good model's few errors outnumber the mutations.
        -- In a nearly pure tumor, the starter model takes many clonal mutations for germline variants.
        if(samples.has_frequencies and counts.is_too_pure is not true, divisor, null) as corrected_divisor
    from {{ ref('int_tumor_samples') }} as samples
    left join counts using (study_id, sample_id)
)

select
    study_id,
    sample_id,
    patient_id,
    tumor_column,
    genome_build,
    truth_source,
    scheme,
    n_alleles,
    n_with_reads,
    n_on_target,
    n_passing,
    n_coding,
    n_rare,
    n_candidates,
    cast(n_predicted as bigint) as n_predicted_somatic,
    if(truth_source is null, null, coalesce(n_somatic, 0)) as n_matched_somatic,
    megabases,
    n_candidates / divisor as naive_tmb_per_mb,
    n_in_tmb / corrected_divisor as corrected_tmb_per_mb,
    if(n_in_tmb is null, null, greatest(0, least(n_in_tmb, n_expected) - coalesce(margin, 0)))
    / corrected_divisor as corrected_tmb_lower,
    (greatest(n_in_tmb, n_expected) + if(n_candidates = 0, 3.69, margin))
    / corrected_divisor as corrected_tmb_upper,
    n_matched_somatic / divisor as matched_tmb_per_mb,
    median_somatic_vaf,
    coalesce(purity, estimated_purity) as purity,
    purity is not null as is_purity_given,
    ploidy,
    is_starter_model,
    if(n_candidates = 0, 0, cast(n_uncertain as bigint)) as n_uncertain,
    if(n_candidates = 0, 0, n_expected) as n_expected_somatic,
    has_consequences and (truth_source is not null or n_predicted is not null) as is_called
from joined
