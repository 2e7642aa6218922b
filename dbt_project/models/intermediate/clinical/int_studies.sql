{{ config(tags=['across_studies']) }}

with declared as (
    select
        study_id,
        any_value(value) filter (rule = 'cancer_type') as cancer_type,
        try_cast(any_value(value) filter (rule = 'simulated') as boolean) as is_simulated,
        cast(any_value(value) filter (rule = 'immunotherapy') as boolean) as is_immunotherapy
    from {{ ref('int_study_rules') }}
    group by all
),

-- A table whose patients are all from immunotherapy studies is an immunotherapy study too.
inherited as (
    select
        links.study_id,
        true as is_immunotherapy
    from {{ ref('stg_patient_links') }} as links
    left join declared on links.other_study_id = declared.study_id
    group by links.study_id
    having bool_and(declared.is_immunotherapy is true)
),

landed as (
    select
        study.* exclude (cancer_type, is_simulated),  -- noqa: RF02
        coalesce(declared.cancer_type, study.cancer_type, implied.cancer_type) as cancer_type,
        coalesce(declared.is_simulated, study.is_simulated, false) as is_simulated,
        coalesce(declared.is_immunotherapy, inherited.is_immunotherapy) as is_declared_immunotherapy,
        {{ term('coalesce(declared.cancer_type, study.cancer_type, implied.cancer_type)') }} as cancer_term
    from {{ ref('stg_study') }} as study
    left join declared using (study_id)
    left join inherited using (study_id)
    left join {{ ref('int_implied_cancer_types') }} as implied using (study_id)
),

cancer_types as (
    select
        landed.study_id,
        first(terms.meaning order by terms.priority) as cancer_type
    from landed
    inner join {{ ref('field_terms') }} as terms
        on terms.vocabulary = 'cancer_type' and regexp_full_match(landed.cancer_term, terms.pattern)
    group by all
),

treatment as (
    select
        study_id,
        count(*) filter (had_immunotherapy = 'yes') / count(*) as share_treated
    from {{ ref('int_patient_fields') }}
    group by all
)

select
    landed.* exclude (cancer_type, cancer_term),  -- noqa: RF02
    if(cancer_types.study_id is null, lower(landed.cancer_type), cancer_types.cancer_type) as cancer_type,
    -- Where few were treated, the study's endpoints are unlikely to start with that treatment.
    coalesce(landed.is_declared_immunotherapy, treatment.share_treated >= 0.9, false) as is_immunotherapy
from landed
left join cancer_types on landed.study_id = cancer_types.study_id
left join treatment on landed.study_id = treatment.study_id
