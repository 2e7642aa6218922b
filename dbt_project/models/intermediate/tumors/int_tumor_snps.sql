-- The informative SNPs: common, well covered, and heterozygous in the tumor.
select
    snps.study_id,
    snps.sample_id,
    snps.chromosome,
    segments.segment,
    snps.depth,
    snps.alternate_reads
from {{ ref('int_tumor_variants') }} as snps
left join {{ ref('int_tumor_segments') }} as segments
    on
        snps.study_id = segments.study_id
        and snps.sample_id = segments.sample_id
        and snps.chromosome = segments.chromosome
        and snps.start_position between segments.start_position and segments.end_position
where snps.is_common_snp and snps.major_reads <= 0.95 * snps.depth
