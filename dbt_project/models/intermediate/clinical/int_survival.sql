-- The PFS of a trial starts with its arms' treatment, whichever drugs they had.
with trials as (
    select sources.study_id
    from {{ ref('int_field_sources') }} as sources
    where
        sources.field = 'had_immunotherapy'
        and sources.n_understood > 0
        and regexp_matches({{ column_key('sources.attribute') }}, '^TRT(01)?[AP]$|ARM$')
)

select
    endpoints.study_id,
    endpoints.patient_id,
    endpoints.endpoint,
    endpoints.months,
    endpoints.event,
    coalesce(endpoints.stated_origin, if(
        endpoints.endpoint = 'PFS' and (studies.is_immunotherapy or trials.study_id is not null),
        'treatment_start',
        'unspecified'
    )) as time_origin
from {{ ref('int_checked_endpoints') }} as endpoints
inner join {{ ref('int_studies') }} as studies using (study_id)
left join trials using (study_id)
