with given as (
    select
        study_id,
        field,
        number,
        count(*) as n_patients
    from {{ ref('int_match_profiles') }}
    unpivot (number for field in (columns(* exclude (study_id, patient))))
    group by all
),

-- How many decimals the study keeps, but for a few stray values. Studies take age on different days, so it
-- is compared in whole years.
precisions as (
    select
        study_id,
        field,
        sum(n_patients)::integer as n_known,
        case
            when field = 'age_years' then 0
            {% for decimals in [0, 1] %}
                when
                    sum(n_patients) filter (abs(number - round(number, {{ decimals }})) < 1e-5)
                    >= 0.9 * n_known
                    then {{ decimals }}
            {% endfor %}
            else 2
        end as decimals
    from given
    group by study_id, field
)

select
    study_id,
    field,
    given.number,
    given.n_patients,
    precisions.decimals,
    precisions.n_known,
    {% for decimals in [0, 1, 2] %}
        sum(given.n_patients) over (
            partition by hash(study_id, field, round(given.number, {{ decimals }}))
        )::integer as n_{{ decimals }},
    {% endfor %}
    hash(study_id, field, given.number) as value_key
from given
inner join precisions using (study_id, field)
