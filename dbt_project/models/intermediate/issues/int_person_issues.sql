{{ config(tags=['across_studies']) }}

with suspected as (
    select
        pairs.study_id,
        'suspected_duplicate' as kind,
        format(
            '{} may be {} of {}: {}. {}',
            pairs.patient_id, pairs.other_patient_id, pairs.other_study_id,
            if(
                pairs.evidence = 'clinical values',
                'same age, and other clinical values that agree more than chance explains',
                format('same sex and age, and {} identical calls', pairs.n_identical_calls)
            ),
            if(
                one.person_id = other.person_id,
                'They are linked as one person.',
                'Set link_suspected_duplicates in oncohort.toml to count them once.'
            )
        ) as detail,
        'note' as severity,
        pairs.patient_id,
        1 as n_affected
    from {{ ref('int_suspected_duplicates') }} as pairs
    inner join {{ ref('int_persons') }} as one using (study_id, patient_id)
    inner join {{ ref('int_persons') }} as other
        on pairs.other_study_id = other.study_id and pairs.other_patient_id = other.patient_id
),

broken_links as (
    select
        links.study_id,
        'link_to_unknown_patient' as kind,
        format('oncohort.toml links {}, who is not in this study.', links.patient_id) as detail,
        'warning' as severity,
        1 as n_affected
    from {{ ref('stg_settings_person_links') }} as links
    anti join {{ ref('int_persons') }} using (study_id, patient_id)
)

select * from suspected
union all by name
select * from broken_links
