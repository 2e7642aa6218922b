select
    study_id,
    {{ known('sample_id') }} as sample_id,
    {{ symbol("nullif(nullif(" ~ known('gene') ~ ", 'Unknown'), '0')") }} as source_gene,
    nullif(try_cast(entrez_id as bigint), 0) as entrez_id,
    {{ genome_build(known('genome_build')) }} as genome_build,
    {{ chromosome(known('chromosome')) }} as chromosome,
    try_cast(start_position as bigint) as start_position,
    try_cast(end_position as bigint) as end_position,
    -- ANNOVAR gives a class only inside exons.
    coalesce({{ known('variant_classification') }}, gene_region) as variant_classification,
    {{ known('variant_type') }} as variant_type,
    reference_allele,
    tumor_allele_1,
    nullif(tumor_allele_2, 'NA') as tumor_allele_2,
    {{ known('protein_change') }} as protein_change,
    {% for column in [
        'coding_change', 'exon', 'sift', 'polyphen', 'context', 'hotspot_flag', 'driver_flag'
    ] %}
        {{ known(column) }} as {{ column }},
    {% endfor %}
    {{ known('mutation_status') }} as mutation_status,
    {{ known('filters') }} as filters,
    try_cast(reference_reads as integer) as reference_reads,
    try_cast(alternate_reads as integer) as alternate_reads,
    try_cast(allele_fraction as double) as stated_fraction
from {{ source('landing', 'mutations') }}
