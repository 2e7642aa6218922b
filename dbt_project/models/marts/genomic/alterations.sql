{{ config(materialized='view') }}

-- The GDC writes BRAF V600E as V640E, which nobody would ask for.
with renumbered as (
    select
        calls.* exclude (protein_change, protein_start, protein_end),  -- noqa: RF02
        coalesce(usual.residue || right(calls.protein_change, 1), calls.protein_change) as protein_change,
        coalesce(cast(usual.position as integer), calls.protein_start) as protein_start,
        coalesce(cast(usual.position as integer), calls.protein_end) as protein_end
    from {{ ref('mutations') }} as calls
    left join {{ ref('renumbered_residues') }} as usual
        on calls.gene = usual.gene and left(calls.protein_change, -1) = usual.source_residue
),

mutations as (
    select
        study_id,
        sample_id,
        gene,
        'mutation' as kind,
        coalesce(
            protein_change, regexp_replace(coding_change, '^.*:', ''), if(is_counted, null, driver_reason),
            variant_classification
        ) as description,
        case
            when variant_class is not null then variant_class
            when driver_reason = 'TERT promoter' then 'promoter'
            when driver_reason = 'MET exon 14' then 'splice_region'
            else 'other'
        end as variant_class,
        protein_start,
        protein_end,
        is_germline,
        is_driver,
        driver_reason
    from renumbered
    where is_counted or (is_driver and is_nonsynonymous is not true and is_profiled and not is_repeat)
),

annotated_copy_numbers as (
    select distinct
        calls.study_id,
        names.sample_id,
        coalesce(symbols.gene, calls.source_gene, ids.gene) as gene
    from {{ ref('stg_copy_number') }} as calls
    inner join {{ ref('int_sample_names') }} as names
        on calls.study_id = names.study_id and calls.sample_id = names.source_sample_id
    left join {{ ref('int_gene_symbols') }} as symbols on calls.source_gene = symbols.source_gene
    left join {{ ref('int_gene_ids') }} as ids on calls.entrez_id = ids.gene_id
    where {{ flag_value('calls.driver_flag') }}
),

copy_numbers as (
    select
        calls.study_id,
        calls.sample_id,
        calls.gene,
        if(calls.value > 0, 'amplification', 'deletion') as kind,
        if(calls.value > 0, 'Amplification', 'Deep deletion') as description,
        kind as variant_class,
        false as is_germline,
        case
            when calls.value > 0 and roles.is_oncogene then 'amplified oncogene'
            when calls.value < 0 and roles.is_suppressor then 'deleted suppressor'
            when annotated.gene is not null then 'study annotation'
        end as driver_reason,
        driver_reason is not null as is_driver
    from {{ ref('copy_number') }} as calls
    left join {{ ref('int_gene_roles') }} as roles using (gene)
    left join annotated_copy_numbers as annotated using (study_id, sample_id, gene)
    where calls.value in (-2, -1.5, 2)
),

-- Both breakpoints of one fusion, or two callers, can each give it a row.
fusions as (
    select
        fusions.study_id,
        fusions.sample_id,
        fusions.gene,
        'fusion' as kind,
        fusions.partner,
        fusions.description,
        fusions.variant_class,
        bool_and(fusions.is_germline) as is_germline,
        min(case
            when fusions.is_met_exon_14 then 'MET exon 14'
            when roles.is_oncogene and fusions.variant_class = 'fusion' and not fusions.is_antisense
                then 'oncogene fusion'
            when roles.is_suppressor and fusions.is_out_of_frame then 'truncated suppressor'
            when fusions.source_is_driver then 'study annotation'
        end) as driver_reason,
        driver_reason is not null as is_driver
    from {{ ref('int_fusions') }} as fusions
    left join {{ ref('int_gene_roles') }} as roles using (gene)
    group by
        fusions.study_id, fusions.sample_id, fusions.gene, fusions.partner, fusions.description,
        fusions.variant_class
)

select * from mutations
union all by name
select * from copy_numbers
union all by name
select * from fusions
