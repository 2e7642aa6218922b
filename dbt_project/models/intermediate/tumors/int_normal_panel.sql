{{ config(tags=['lookup']) }}

with carried as (
    select
        study_id,
        sample_id,
        {{ site_columns() }}
    from {{ ref('stg_tumor_sites') }}
    where role = 'normal'
    union all
    select
        study_id,
        sample_id,
        {{ site_columns() }}
    from {{ ref('int_tumor_variants') }}
    where
        normal_alternate_reads >= greatest(2, 0.15 * normal_depth)
        and coalesce(population_frequency, 0) < 0.01
)

select
    samples.genome_build,
    {{ site_columns() }},
    count(distinct samples.patient_id) as n_patients,
    if(n_patients = 2, [min(samples.patient_id), max(samples.patient_id)], []) as only_patients
from carried
inner join {{ ref('int_tumor_samples') }} as samples using (study_id, sample_id)
group by samples.genome_build, {{ site_columns() }}
having n_patients >= 2
