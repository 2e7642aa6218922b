with lists as (
    select distinct
        study_id,
        sample_id,
        if(list_id = 'sv', 'fusion', 'copy_number') as kind
    from {{ ref('case_lists') }}
    where list_id in ('cna', 'file:copy_number', 'sv')
),

-- A case list says nothing if the file that it goes with was not loaded.
loaded as (
    select
        study_id,
        if(profile = 'copy_number', 'copy_number', 'fusion') as kind
    from {{ ref('stg_profiles') }}
    where profile in ('copy_number', 'structural_variants')
    union
    select
        study_id,
        'copy_number' as kind
    from {{ ref('copy_number') }}
    union
    select
        study_id,
        'fusion' as kind
    from {{ ref('structural_variants') }}
),

samples as (
    select * from {{ ref('int_sample_assays') }}
),

profiled as (
    select lists.* from lists
    semi join loaded using (study_id, kind)
    union all
    -- Without a list, fusions were sought in the samples that were sequenced.
    select
        samples.study_id,
        samples.sample_id,
        loaded.kind
    from loaded
    anti join lists using (study_id, kind)
    inner join samples using (study_id)
    where loaded.kind = 'fusion' and samples.is_sequenced
),

own_panels as (
    select
        study_id,
        {{ sample_of('sample_id') }} as short_id,
        if(profile = 'copy_number', 'copy_number', 'fusion') as kind,
        upper(max(panel_id)) as panel_id
    from {{ ref('stg_panel_matrix') }}
    where profile in ('copy_number', 'structural_variants')
    group by all
)

select
    profiled.study_id,
    profiled.sample_id,
    profiled.kind,
    if(exome_terms.term is null, coalesce(own_panels.panel_id, samples.panel_id), null) as panel_id
from profiled
left join samples using (study_id, sample_id)
left join own_panels
    on
        profiled.study_id = own_panels.study_id
        and {{ sample_of('profiled.sample_id') }} = own_panels.short_id
        and profiled.kind = own_panels.kind
left join {{ ref('exome_terms') }} as exome_terms on lower(own_panels.panel_id) = exome_terms.term
