with records as (
    select * from {{ ref('stg_gdc_records') }}
),

-- A case's other diagnoses are earlier cancers and later events, which the timeline has.
primary_diagnoses as (
    select
        study_id,
        patient_id,
        record_id
    from records
    where entity = 'diagnoses'
    group by study_id, patient_id, record_id
    qualify
        row_number() over (
            partition by study_id, patient_id
            order by
                bool_or(attribute = 'diagnosis_is_primary_disease' and lower(value) = 'true') desc,
                bool_or(attribute = 'classification_of_tumor' and lower(value) = 'primary') desc,
                cast(record_id as integer) asc
        ) = 1
),

given as (
    select
        records.study_id,
        records.patient_id,
        records.attribute,
        string_agg(distinct records.value, '; ' order by records.value) as value
    from records
    left join primary_diagnoses using (study_id, patient_id, record_id)
    where
        records.entity not in (
            'diagnoses', 'other_pathology_details', 'treatments', 'follow_ups', 'molecular_tests'
        )
        or primary_diagnoses.record_id is not null
    group by all
),

curated_endpoints as (
    select
        times.study_id,
        times.patient_id,
        upper(statuses.attribute[5:]) as endpoint,
        try_cast(times.value as double) as days,
        try_cast(statuses.value as double) = 1 as event
    from given as times
    inner join given as statuses
        on
            times.study_id = statuses.study_id
            and times.patient_id = statuses.patient_id
            and times.attribute = statuses.attribute || '_time'
    where statuses.attribute in ('cdr_os', 'cdr_dss', 'cdr_dfi', 'cdr_pfi')
),

endpoints as (
    select * from curated_endpoints
    where days is not null and event is not null
    union all
    select
        study_id,
        patient_id,
        'OS' as endpoint,
        os_days as days,
        is_dead as event
    from {{ ref('int_gdc_cases') }}
    where conflict is null and not has_curated_os
)

select * from given
union all
select * from {{ ref('int_gdc_tests') }}
union all
select
    study_id,
    patient_id,
    unnest([endpoint || '_DAYS', endpoint || '_STATUS']) as attribute,
    unnest([cast(days as varchar), case when event then '1:Event' when not event then '0:Censored' end])
        as value
from endpoints
union all
select
    study_id,
    patient_id,
    unnest(['AGE_YEARS', 'SEX']) as attribute,
    unnest([age, sex]) as value
from {{ ref('int_gdc_cases') }}
