{{ config(materialized='view') }}

{% set gaps = {
    'has_consequences': 'annotated consequences, so all their calls are candidates and they get no TMB',
    'has_frequencies':
        'population frequencies, so common variants stay among their candidates and they get no corrected TMB',
    'has_cosmic': 'COSMIC annotation, so the model goes without it',
    'has_context': 'sequence context (see --reference), so the model goes without it',
    'has_segments': 'segments, so the model goes without the SNP histogram',
    'is_size_given': 'target size or BED file, so their TMB is per the megabases of a usual exome',
} %}

{% for flag, gap in gaps.items() %}
    select
        study_id,
        'tumor_input_missing' as kind,
        format('{} of {} tumors have no {{ gap }}.', count(*) filter (where not {{ flag }}), count(*))
            as detail,
        '{{ "note" if flag in ["has_cosmic", "has_context"] else "warning" }}' as severity,
        count(*) filter (where not {{ flag }}) as n_affected
    from {{ ref('int_tumor_samples') }}
    group by study_id
    having n_affected > 0
    union all
{% endfor %}
select
    study_id,
    'negative_copy_number' as kind,
    format('{} segments have a copy number below 0. Only their log2 ratio is used.', count(*)) as detail,
    'warning' as severity,
    count(*) as n_affected
from {{ ref('int_tumor_segments') }}
where is_copy_number_negative
group by study_id
union all
select
    study_id,
    'truth_matches_nothing' as kind,
    format('No candidate of {} is somatic by its truth. Check that the files belong together.', sample_id)
        as detail,
    'warning' as severity,
    1 as n_affected
from {{ ref('int_tumor_features') }}
group by study_id, sample_id
having not bool_or(is_somatic)
union all
select
    study_id,
    'candidates_without_label' as kind,
    format('{} candidates have no label: their normal has too few reads, or an unclear share.', count(*))
        as detail,
    'note' as severity,
    count(*) as n_affected
from {{ ref('int_tumor_features') }} as features
inner join {{ ref('int_tumor_samples') }} as samples using (study_id, sample_id)
where features.is_somatic is null and samples.truth_source is not null
group by study_id
union all
select
    study_id,
    'tumor_not_called' as kind,
    format(
        'Tumors with neither a matched normal nor scores from the somatic model have no calls, so their '
        || 'genes are unknown ({}: {}). Turn the somatic model on in oncohort.toml.',
        count(*), {{ examples('sample_id') }}
    ) as detail,
    'warning' as severity,
    count(*) as n_affected
from {{ ref('int_tumor_burden') }}
where truth_source is null and n_predicted_somatic is null
group by study_id
union all
select
    study_id,
    'uncertain_calls' as kind,
    format(
        '{} calls with no normal are too close to tell, or may be drivers. '
        || 'A gene with no other mutation is unknown.',
        count(*)
    ) as detail,
    'note' as severity,
    count(*) as n_affected
from {{ ref('int_tumor_features') }} as features
inner join {{ ref('stg_somatic_scores') }} as scores using (study_id, sample_id, record, allele)
where features.is_somatic is null and scores.verdict = 'uncertain'
group by study_id
union all
select
    study_id,
    'nearly_pure_tumor' as kind,
    format(
        'In a nearly pure tumor ({}), the starter model cannot tell a clonal mutation from a germline '
        || 'variant. It gives no corrected TMB, and calls germline only what a population database lists.',
        {{ examples('sample_id') }}
    ) as detail,
    'warning' as severity,
    count(distinct sample_id) as n_affected
from {{ ref('stg_somatic_scores') }}
where is_starter_model and is_nearly_pure
group by study_id
union all
select
    study_id,
    'purity_unknown' as kind,
    format(
        'No purity is given for {}, and there are too few common SNPs to rely on an estimate. Give it: in a '
        || 'nearly pure tumor, the starter model counts too few mutations and calls mutated genes wild type.',
        {{ examples('sample_id') }}
    ) as detail,
    'warning' as severity,
    count(distinct sample_id) as n_affected
from {{ ref('stg_somatic_scores') }}
where is_starter_model and is_nearly_pure is null
group by study_id
union all
select
    study_id,
    'starter_model' as kind,
    'Somatic calls and TMB come from the starter model, which has not learned from your tumors.' as detail,
    'warning' as severity,
    count(distinct sample_id) as n_affected
from {{ ref('stg_somatic_scores') }}
where is_starter_model
group by study_id
