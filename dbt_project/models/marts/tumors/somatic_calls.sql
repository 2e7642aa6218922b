select
    {% for column in [
        'study_id', 'sample_id', 'record', 'allele', 'gene', 'protein_change', 'chromosome', 'start_position',
        'reference_allele', 'alternate_allele', 'is_indel', 'vaf', 'is_somatic'
    ] %}
        features.{{ column }},
    {% endfor %}
    scores.probability,
    scores.is_predicted_somatic,
    scores.scheme,
    scores.log_likelihood_ratio,
    scores.likelihood_probability,
    scores.model_version,
    scores.is_starter_model,
    scores.threshold,
    scores.verdict,
    scores.driver_reason,
    scores.starter_probability,
    scores.tumor_evidence,
    scores.read_evidence,
    scores.database_evidence,
    scores.annotation_evidence,
    scores.hotspot_evidence
from {{ ref('int_tumor_features') }} as features
inner join {{ ref('stg_somatic_scores') }} as scores using (study_id, sample_id, record, allele)
