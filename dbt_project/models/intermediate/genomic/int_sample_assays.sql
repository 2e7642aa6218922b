with samples as (
    select
        *,
        {{ sample_of('sample_id') }} as short_id
    from {{ ref('int_sample_fields') }}
),

-- The case list outranks the MAF's own list of samples.
listed as (
    select distinct
        lists.study_id,
        {{ sample_of('coalesce(lone.sample_id, lists.sample_id)') }} as short_id
    from {{ ref('stg_sample_lists') }} as lists
    left join {{ ref('int_lone_samples') }} as lone
        on lists.study_id = lone.study_id and lists.sample_id = lone.patient_id
    where lists.list_id in ('sequenced', 'file:mutations')
    qualify lists.list_id = max(lists.list_id) over (partition by lists.study_id)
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
    select
        calls.study_id,
        calls.sample_id,
        count(*) filter (classes.is_nonsynonymous is not false) as n_calls,
        count(*) filter (
            classes.is_nonsynonymous is not false and coalesce(calls.source_gene, ids.gene) is null
        ) as n_without_gene
    from {{ ref('stg_mutations') }} as calls
    left join {{ ref('int_variant_classes') }} as classes using (study_id, variant_classification)
    left join {{ ref('int_gene_ids') }} as ids on cast(calls.entrez_id as varchar) = ids.gene_id
    group by all
),

with_calls as (
    select
        names_in_calls.study_id,
        {{ sample_of('coalesce(lone.sample_id, names_in_calls.sample_id)') }} as short_id,
        sum(names_in_calls.n_calls) as n_calls,
        sum(names_in_calls.n_without_gene) as n_without_gene
    from names_in_calls
    left join {{ ref('int_lone_samples') }} as lone
        on names_in_calls.study_id = lone.study_id and names_in_calls.sample_id = lone.patient_id
    group by all
),

-- Names in the calls that neither the clinical data nor the list of sequenced samples has.
strangers as (
    select
        with_calls.study_id,
        {{ loose_name('with_calls.short_id') }} as loose_name
    from with_calls
    anti join samples using (study_id, short_id)
    anti join listed using (study_id, short_id)
    where with_calls.short_id is not null
),

lookalikes as (
    select distinct * from strangers
),

of_studies as (
    select
        with_calls.study_id,
        count(distinct samples.short_id) as n_matched,
        sum(with_calls.n_calls) filter (with_calls.short_id is null) as n_unplaced_calls,
        (
            select count(*) from strangers
            where strangers.study_id = with_calls.study_id
        ) as n_strangers
    from with_calls
    left join samples using (study_id, short_id)
    group by with_calls.study_id
),

-- With no mutation understood, the samples that remain wild type would give every gene a frequency of 0.
unread_studies as (
    select study_id from {{ ref('int_variant_classes') }}
    group by study_id
    having bool_or(is_nonsynonymous is null) and bool_or(is_nonsynonymous) is not true
    union
    select study_id from {{ ref('int_filter_verdicts') }}
    where is_passing is null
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
    where not is_called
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
        end as is_said_sequenced,
        coalesce(with_maf.has_list, false) as has_list,
        with_calls.short_id is not null as has_calls,
        with_calls.n_calls,
        with_calls.n_without_gene
    from samples
    left join with_maf using (study_id)
    left join uncalled using (study_id, sample_id)
    left join listed using (study_id, short_id)
    left join matrix using (study_id, short_id)
    left join with_calls using (study_id, short_id)
),

-- Why a sample's calls cannot be taken for all that it has, in any gene.
judged as (
    select
        assays.* exclude (short_id, gene_panel, named_panel, n_calls, n_without_gene),  -- noqa: RF02
        if(exome_terms.term is null, assays.named_panel, null) as panel_id,
        case
            when not assays.is_said_sequenced then null
            when unread_studies.study_id is not null then 'no_call_understood'
            when of_studies.n_unplaced_calls > 100 then 'calls_without_sample'
            when lookalikes.loose_name is not null then 'sample_not_matched'
            -- An exome has a few genes with no symbol. A panel has none.
            when assays.n_without_gene > if(panel_id is null, 0.1 * assays.n_calls, 0) then 'genes_not_read'
            when assays.has_calls then null
            -- A sample with no call may be a stranger under another name, unless a list vouches for it.
            when of_studies.n_strangers >= if(assays.has_list, greatest(of_studies.n_matched, 1), 1)
                then 'sample_not_matched'
            when not assays.has_list and coalesce(of_studies.n_matched, 0) = 0 then 'no_calls_at_all'
        end as withheld_as
    from assays
    left join {{ ref('exome_terms') }} as exome_terms on lower(assays.named_panel) = exome_terms.term
    left join unread_studies on assays.study_id = unread_studies.study_id
    left join of_studies on assays.study_id = of_studies.study_id
    left join lookalikes
        on
            assays.study_id = lookalikes.study_id
            and {{ loose_name('assays.short_id') }} = lookalikes.loose_name
),

panels as (
    select
        * exclude (is_said_sequenced),
        is_said_sequenced and withheld_as is null as is_sequenced
    from judged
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
