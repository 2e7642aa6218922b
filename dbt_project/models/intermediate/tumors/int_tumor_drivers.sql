with spelled as (
    select
        study_id,
        sample_id,
        record,
        allele,
        {{ symbol('gene') }} as source_gene,
        protein_change,
        genome_build,
        start_position,
        alternate_allele,
        consequence,
        {{ maf_columns() }}
    from {{ ref('int_tumor_features') }}
),

candidates as (
    select
        spelled.*,
        coalesce(symbols.gene, spelled.source_gene) as gene,
        cast(null as varchar) as coding_change,
        cast(null as varchar) as exon,
        cast(null as varchar) as hotspot_flag,
        cast(null as varchar) as driver_flag
    from spelled
    left join {{ ref('int_gene_symbols') }} as symbols using (source_gene)
),

candidate_classes as (
    select distinct
        study_id,
        variant_classification,
        nullif(consequence, 'unknown') as consequence,
        if(consequence = 'unknown', null, true) as is_nonsynonymous
    from candidates
),

candidate_places as (
    {{ protein_places('candidates') }}
),

drivers as (
    {{ driver_changes('candidates', 'candidate_classes', 'candidate_places') }}
)

select
    candidates.study_id,
    candidates.sample_id,
    candidates.record,
    candidates.allele,
    drivers.driver_reason,
    -- Germline variants truncate suppressors too, but are seldom at the other drivers' sites.
    coalesce(drivers.is_hotspot, false) or drivers.driver_reason = 'MET exon 14' as is_known_somatic
from candidates
inner join drivers on hash({{ change_columns('candidates') }}) = drivers.change_key
where drivers.driver_reason is not null
