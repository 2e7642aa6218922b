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
    tumor_allele_1,
    nullif(tumor_allele_2, 'NA') as tumor_allele_2,
    regexp_replace({{ known('protein_change') }}, '^p\.', '') as protein_change,
    {{ known('mutation_status') }} as mutation_status,
    try_cast(reference_reads as integer) as reference_reads,
    try_cast(alternate_reads as integer) as alternate_reads
from {{ source('landing', 'mutations') }}
