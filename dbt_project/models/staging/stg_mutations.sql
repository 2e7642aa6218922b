select
    study_id,
    sample_id,
    {{ symbol("nullif(nullif(" ~ known('gene') ~ ", 'Unknown'), '0')") }} as source_gene,
    nullif(try_cast(entrez_id as bigint), 0) as entrez_id,
    {{ genome_build(known('genome_build')) }} as genome_build,
    {{ chromosome(known('chromosome')) }} as chromosome,
    try_cast(start_position as bigint) as start_position,
    try_cast(end_position as bigint) as end_position,
    variant_classification,
    {{ known('variant_type') }} as variant_type,
    reference_allele,
    -- Older MAFs have the variant in the first tumor allele.
    if(
        coalesce(nullif(tumor_allele_2, 'NA'), reference_allele) = reference_allele,
        tumor_allele_1,
        tumor_allele_2
    )
        as alternate_allele,
    regexp_replace({{ known('protein_change') }}, '^p\.', '') as protein_change,
    {{ known('mutation_status') }} as mutation_status,
    try_cast(reference_reads as integer) as reference_reads,
    try_cast(alternate_reads as integer) as alternate_reads,
    false as is_predicted
from {{ source('landing', 'mutations') }}
union all by name
-- A tumor's calls are its matched normal's verdict where there is one, else the somatic model's.
select
    calls.study_id,
    calls.sample_id,
    {{ symbol('calls.gene') }} as source_gene,
    calls.genome_build,
    calls.chromosome,
    calls.start_position,
    {{ maf_columns() }},
    calls.reference_allele,
    calls.alternate_allele,
    calls.protein_change,
    'Somatic' as mutation_status,
    calls.reference_reads,
    calls.alternate_reads,
    calls.is_somatic is null as is_predicted
from {{ ref('tumor_features') }} as calls
left join {{ source('models', 'somatic') }} as scores using (study_id, sample_id, record, allele)
where coalesce(calls.is_somatic, scores.is_predicted_somatic)
