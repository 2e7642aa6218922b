with attributes as (
    select
        study_id,
        attribute,
        count(distinct patient_id) as n_patients
    from {{ ref('int_clinical') }}
    where value is not null
    group by all
),

identifying as (
    select distinct
        attributes.study_id,
        attributes.attribute,
        attributes.n_patients,
        kinds.holds
    from attributes
    inner join {{ ref('identifying_columns') }} as kinds
        on regexp_full_match({{ column_key('attributes.attribute') }}, {{ name_pattern('kinds.pattern') }})
)

select
    study_id,
    'identifying_column' as kind,
    format(
        'The release holds {}, to judge by the column {}. `oncohort export` leaves them out.',
        holds, attribute
    ) as detail,
    'warning' as severity,
    n_patients as n_affected
from identifying
