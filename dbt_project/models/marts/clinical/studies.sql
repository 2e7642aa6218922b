with sizes as (
    select
        study_id,
        count(*) as n_samples,
        count(*) filter (is_sequenced) as n_sequenced_samples
    from {{ ref('int_sample_assays') }}
    group by all
)

select
    studies.study_id,
    inputs.source,
    coalesce(studies.name, studies.study_id) as name,
    studies.description,
    studies.cancer_type,
    studies.is_simulated,
    studies.is_immunotherapy,
    studies.version,
    inputs.checksum,
    studies.licence,
    studies.citation,
    studies.pmid,
    (
        select count(*) from {{ ref('int_patient_fields') }} as patients
        where patients.study_id = studies.study_id
    ) as n_patients,
    coalesce(sizes.n_samples, 0) as n_samples,
    coalesce(sizes.n_sequenced_samples, 0) as n_sequenced_samples,
    (
        select count(*) from {{ ref('int_mutations') }} as mutations
        where mutations.study_id = studies.study_id
    ) as n_mutations
from {{ ref('int_studies') }} as studies
inner join {{ ref('stg_settings_studies') }} as inputs using (study_id)
left join sizes using (study_id)
