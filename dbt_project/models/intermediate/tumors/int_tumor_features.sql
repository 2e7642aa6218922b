with rare as (
    select
        variants.*,
        samples.patient_id,
        samples.genome_build,
        if(samples.is_male and variants.chromosome in ('X', 'Y'), 1, 2) as normal_copies
    from {{ ref('int_tumor_variants') }} as variants
    inner join {{ ref('int_tumor_samples') }} as samples using (study_id, sample_id)
    where variants.dropped_as is null
    qualify row_number() over (
        partition by study_id, sample_id, {{ site_columns() }} order by variants.record, variants.allele
    ) = 1
),

-- Leave one out: a site needs the normals of two patients other than this one.
candidates as (
    select rare.*
    from rare
    anti join {{ ref('int_normal_panel') }} as panel
        on
            rare.genome_build is not distinct from panel.genome_build
            and rare.chromosome = panel.chromosome
            and rare.start_position = panel.start_position
            and rare.reference_allele = panel.reference_allele
            and rare.alternate_allele = panel.alternate_allele
            and not list_contains(panel.only_patients, rare.patient_id)
),

placed as (
    select
        candidates.*,
        segments.segment,
        segments.log2_ratio,
        segments.copy_number
    from candidates
    left join {{ ref('int_tumor_segments') }} as segments
        on
            candidates.study_id = segments.study_id
            and candidates.sample_id = segments.sample_id
            and candidates.chromosome = segments.chromosome
            and candidates.start_position between segments.start_position and segments.end_position
)

select
    {% for column in [
        'study_id', 'sample_id', 'patient_id', 'record', 'allele', 'genome_build', 'chromosome',
        'start_position', 'reference_allele', 'alternate_allele', 'gene', 'protein_change', 'reference_reads',
        'alternate_reads', 'depth', 'consequence', 'population_frequency', 'cosmic_count', 'segment',
        'log2_ratio', 'copy_number', 'normal_copies', 'consequence_term', 'is_in_dbsnp'
    ] %}
        placed.{{ column }},
    {% endfor %}
    case
        when placed.copy_number < placed.normal_copies then 'loss'
        when placed.copy_number = placed.normal_copies then 'neutral'
        when placed.copy_number > placed.normal_copies then 'gain'
    end as copy_state,
    placed.reference_allele = '-' or placed.alternate_allele = '-'
    or length(placed.reference_allele) != length(placed.alternate_allele) as is_indel,
    placed.alternate_reads / placed.depth as vaf,
    placed.major_reads / placed.depth as major_allele_fraction,
    -- The paper's feature, which stored models were trained on, counts only its four consequences.
    cast(
        count_if(coalesce(placed.consequence in ('missense', 'nonsense', 'inframe', 'frameshift'), true))
            over (partition by placed.study_id, placed.sample_id)
        as bigint
    ) as n_candidates,
    case
        when not placed.is_snv then 'none'
        when placed.context similar to '[ACGT]{3}'
            then {{ on_pyrimidine_strand('placed.context', 'placed.reference_allele') }}
    end as trinucleotide,
    if(
        placed.is_snv,
        {{ on_pyrimidine_strand('placed.reference_allele', 'placed.reference_allele') }} || '>'
        || {{ on_pyrimidine_strand('placed.alternate_allele', 'placed.reference_allele') }},
        'none'
    ) as substitution,
    if(placed.segment is null, null, coalesce(histograms.snp_vaf_counts, repeat([0], 20))) as snp_vaf_counts,
    labels.is_somatic,
    labels.purecn_probability
from placed
inner join {{ ref('int_tumor_labels') }} as labels using (study_id, sample_id, record, allele)
left join {{ ref('int_snp_histograms') }} as histograms using (study_id, sample_id, segment)
