{{ config(materialized='view') }}

-- All that is known of a candidate from beyond the tumor. None of it is a feature.
with statuses as (
    select
        term,
        meaning = 'somatic' as is_somatic
    from {{ ref('tumor_terms') }}
    where vocabulary = 'status'
),

truth_sites as (
    {{ tumor_sites('truth') }}
),

truth as (
    select
        truth_sites.study_id,
        truth_sites.sample_id,
        {{ site_columns() }},
        bool_or(truth_sites.value is null or statuses.is_somatic) as is_called
    from truth_sites
    left join statuses on lower(truth_sites.value) = statuses.term
    group by all
),

purecn_sites as (
    {{ tumor_sites('purecn') }}
),

purecn as (
    select
        study_id,
        sample_id,
        {{ site_columns() }},
        max({{ finite('value') }}) as purecn_probability
    from purecn_sites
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
from {{ ref('stg_tumor_variants') }} as variants
inner join {{ ref('int_tumor_samples') }} as samples using (study_id, sample_id)
left join truth using (study_id, sample_id, {{ site_columns() }})
left join purecn using (study_id, sample_id, {{ site_columns() }})
left join statuses on lower(variants.somatic_status) = statuses.term
where variants.dropped_as is null
