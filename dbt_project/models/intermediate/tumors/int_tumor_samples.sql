{% set steps = {
    'no_reads': 'n_with_reads', 'off_target': 'n_on_target', 'filtered': 'n_passing',
    'not_coding': 'n_coding', 'common': 'n_rare'
} %}

with counts as (
    select
        study_id,
        sample_id,
        count(*) as n_alleles,
        {% for reason, column in steps.items() %}
            count(*) filter (where coalesce(dropped_as, '') not in {{ (steps | list)[:loop.index] }})
                as {{ column }},
        {% endfor %}
        bool_or(is_annotated) as has_consequences,
        count(population_frequency) > 0 as has_frequencies,
        count(cosmic_count) > 0 as has_cosmic,
        count(context) > 0 as has_context,
        count(*) filter (where is_common_snp and chromosome = 'X') as n_x_snps,
        count(*) filter (where is_common_snp and chromosome = 'X' and major_reads <= 0.95 * depth)
            as n_x_heterozygous
    from {{ ref('int_tumor_variants') }}
    group by all
)

select
    samples.study_id,
    samples.sample_id,
    samples.patient_id,
    samples.tumor_column,
    samples.genome_build,
    samples.truth_source,
    samples.split,
    samples.purity,
    samples.megabases is not null as is_size_given,
    coalesce(samples.megabases, sizes.megabases) as megabases,
    coalesce(
        samples.sex = 'male', counts.n_x_snps >= 20 and counts.n_x_heterozygous < 0.1 * counts.n_x_snps, false
    ) as is_male,
    {% for column in ['n_alleles'] + steps.values() | list %}
        coalesce(counts.{{ column }}, 0) as {{ column }},
    {% endfor %}
    {% for column in ['has_consequences', 'has_frequencies', 'has_cosmic', 'has_context'] %}
        coalesce(counts.{{ column }}, true) as {{ column }},
    {% endfor %}
    (samples.study_id, samples.sample_id) in (
        select (segments.study_id, segments.sample_id)
        from {{ ref('stg_tumor_segments') }} as segments
    ) as has_segments
from {{ ref('stg_tumor_samples') }} as samples
left join counts using (study_id, sample_id)
left join {{ ref('assay_sizes') }} as sizes on sizes.assay = 'exome'
