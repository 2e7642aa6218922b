{{ config(materialized='view') }}

select
    calls.study_id,
    calls.sample_id,
    calls.gene,
    calls.source_gene,
    calls.entrez_id,
    calls.protein_change,
    calls.variant_classification,
    calls.variant_type,
    calls.genome_build,
    calls.chromosome,
    calls.start_position,
    calls.end_position,
    calls.reference_allele,
    calls.alternate_allele,
    calls.reference_reads,
    calls.alternate_reads,
    calls.allele_fraction,
    calls.mutation_status,
    calls.is_predicted,
    calls.is_nonsynonymous,
    calls.is_germline,
    calls.filters,
    calls.is_called,
    calls.is_repeat,
    calls.is_profiled,
    calls.is_counted,
    calls.source_protein_change,
    places.protein_start,
    places.protein_end,
    calls.coding_change,
    if(classes.consequence = 'other', coalesce(places.implied_class, 'other'), classes.consequence)
        as variant_class,
    calls.exon,
    calls.sift,
    calls.polyphen,
    calls.context,
    {{ trinucleotide_change('calls.context', 'calls.reference_allele', 'calls.alternate_allele') }}
        as trinucleotide_change,
    {{ flag_value('calls.hotspot_flag') }} as source_is_hotspot,
    {{ flag_value('calls.driver_flag') }} as source_is_driver,
    if(drivers.change_key is null, false, drivers.is_hotspot) as is_hotspot,
    case
        when not calls.is_called then false
        when drivers.driver_reason is not null then calls.is_called
        when drivers.change_key is not null then null
        when calls.is_nonsynonymous is false then false
        when calls.is_nonsynonymous and calls.gene is not null then false
    end as is_driver,
    if(calls.is_called, drivers.driver_reason, null) as driver_reason
from {{ ref('int_mutations') }} as calls
left join {{ ref('int_variant_classes') }} as classes using (study_id, variant_classification)
left join {{ ref('int_protein_changes') }} as places using (study_id, protein_change)
left join {{ ref('int_driver_changes') }} as drivers
    on hash({{ change_columns('calls') }}) = drivers.change_key
