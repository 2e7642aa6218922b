with samples as (
    select
        *,
        {{ sample_of('sample_id') }} as short_id
    from {{ ref('int_sample_fields') }}
),

-- The case list outranks the MAF's own list of samples.
listed as (
    select distinct
        study_id,
        {{ sample_of('sample_id') }} as short_id
    from {{ ref('stg_sample_lists') }}
    where list_id in ('sequenced', 'file:mutations')
    qualify list_id = max(list_id) over (partition by study_id)
),

matrix as (
    select
        study_id,
        {{ sample_of('sample_id') }} as short_id,
        max(panel_id) as panel_id
    from {{ ref('stg_panel_matrix') }}
    where profile = 'mutations'
    group by all
),

names_in_calls as (
    select distinct
        study_id,
        sample_id
    from {{ ref('stg_mutations') }}
),

with_calls as (
    select distinct
        study_id,
        {{ sample_of('sample_id') }} as short_id
    from names_in_calls
),

with_maf as (
    select distinct
        study_id,
        study_id in (select listed.study_id from listed) as has_list
    from {{ ref('stg_profiles') }}
    where profile = 'mutations'
),

panel_sizes as (
    select
        study_id,
        panel_id,
        count(*) as n_genes
    from {{ ref('int_panel_genes') }}
    group by all
),

-- A tumor counts as not sequenced if its calls lack genes, or if neither a normal nor a model judged them.
uncalled as (
    select
        study_id,
        sample_id,
        true as is_uncalled
    from {{ ref('int_tumor_burden') }}
    where coalesce(matched_tmb_per_mb, corrected_tmb_per_mb) is null
),

assays as (
    select
        samples.*,
        upper(if(matrix.short_id is null, samples.gene_panel, matrix.panel_id)) as named_panel,
        case
            when with_maf.study_id is null or uncalled.is_uncalled then false
            when with_maf.has_list then listed.short_id is not null
            -- With no list to decide, a blank in the matrix is an exome only if the sample has calls.
            when matrix.short_id is not null and matrix.panel_id is null then with_calls.short_id is not null
            else true
        end as is_sequenced
    from samples
    left join with_maf using (study_id)
    left join uncalled using (study_id, sample_id)
    left join listed using (study_id, short_id)
    left join matrix using (study_id, short_id)
    left join with_calls using (study_id, short_id)
),

panels as (
    select
        assays.* exclude (short_id, gene_panel, named_panel),  -- noqa: RF02
        if(exome_terms.term is null, assays.named_panel, null) as panel_id
    from assays
    left join {{ ref('exome_terms') }} as exome_terms on lower(assays.named_panel) = exome_terms.term
)

select
    panels.*,
    panels.panel_id is null or panel_sizes.n_genes is not null as has_known_genes,
    row_number() over (
        partition by panels.study_id, panels.patient_id
        order by
            panels.sample_type is not distinct from 'normal',
            not panels.is_sequenced,
            coalesce(panels.sample_timing in ('on_treatment', 'post_treatment'), false),
            panels.sample_type is distinct from 'primary',
            panels.panel_id is not null,
            panel_sizes.n_genes desc,
            panels.preference asc,
            panels.sample_id asc
    ) = 1 as is_index_sample
from panels
left join panel_sizes using (study_id, panel_id)
