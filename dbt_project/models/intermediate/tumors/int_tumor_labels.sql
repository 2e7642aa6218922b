{{ config(materialized='view') }}

-- These come from the matched normal and from PureCN, so the somatic model must not use them as features.
with statuses as (
    select
        term,
        meaning = 'somatic' as is_somatic
    from {{ ref('tumor_terms') }}
    where vocabulary = 'status'
),

truth as (
    select
        truth_sites.study_id,
        truth_sites.sample_id,
        {{ site_columns() }},
        bool_or(truth_sites.value is null or statuses.is_somatic) as is_called
    from {{ ref('stg_tumor_sites') }} as truth_sites
    left join statuses on lower(truth_sites.value) = statuses.term
    where truth_sites.role = 'truth'
    group by all
),

purecn as (
    select
        study_id,
        sample_id,
        {{ site_columns() }},
        max({{ finite('value') }}) as purecn_probability
    from {{ ref('stg_tumor_sites') }}
    where role = 'purecn'
    group by all
)

select
    variants.study_id,
    variants.sample_id,
    variants.record,
    variants.allele,
    case
        when samples.truth_source = 'call_set' then coalesce(truth.is_called, false)
        when statuses.is_somatic is not null then statuses.is_somatic
        when variants.normal_depth < 8 then null
        when variants.normal_alternate_reads < 0.05 * variants.normal_depth then true
        when variants.normal_alternate_reads >= 0.15 * variants.normal_depth then false
    end as is_somatic,
    purecn.purecn_probability
from {{ ref('int_tumor_variants') }} as variants
inner join {{ ref('int_tumor_samples') }} as samples using (study_id, sample_id)
left join truth using (study_id, sample_id, {{ site_columns() }})
left join purecn using (study_id, sample_id, {{ site_columns() }})
left join statuses on lower(variants.somatic_status) = statuses.term
where variants.dropped_as is null
