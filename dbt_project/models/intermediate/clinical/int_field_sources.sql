with candidates as (
    select
        study_id,
        field,
        attribute,
        priority,
        vocabulary = 'status' as is_status,
        kind = 'text' as takes_any_text,
        sum(n_values) as n_values,
        coalesce(sum(n_values) filter (is_understood), 0) as n_understood,
        coalesce(sum(n_values) filter (means_unknown), 0) as n_unknown,
        coalesce(sum(n_values) filter (could_bias), 0) as n_biasing,
        bool_and(value in ('0', '1', '2', '0.0', '1.0')) as is_all_codes,
        bool_or(regexp_matches(lower(attribute || value), 'alive|living|dea[dt]|deceased|died'))
            as speaks_of_death
    from {{ ref('int_field_readings') }}
    where kind != 'no_unit'
    group by all
),

-- Studies in which a column named only EVENT or CNSR could be the status of another endpoint than OS.
with_other_times as (
    select study_id
    from candidates
    where regexp_full_match(field, '(pfs|dfs|rfs|efs|dss)_(days|weeks|months|years|status)')
    group by study_id, field[:3]
    having not bool_or(is_status)
),

judged as (
    select
        *,
        -- A few stray values are left unknown, but not in a status: they could be its events.
        n_biasing > if(is_status, 0, 0.02 * (n_values - n_unknown)) as is_withheld,
        n_understood > 0 and 2 * n_understood >= n_values - n_unknown as is_mostly_understood,
        is_mostly_understood and not is_withheld as is_good,
        bool_or(is_good and not takes_any_text) over (partition by study_id, attribute) as is_good_for_a_field
    from candidates
    where
        not (field = 'os_status' and priority = 9 and not speaks_of_death)
        or study_id not in (select with_other_times.study_id from with_other_times)
)

select
    study_id,
    field,
    attribute,
    cast(n_values as bigint) as n_values,
    cast(if(is_withheld, 0, n_understood) as bigint) as n_understood,
    is_withheld
from judged
-- A column such as RESPONSE can be either of two fields, and is read only as the one that it fits.
-- A name of priority 9, such as TISSUE, often holds something else.
where
    is_good
    or priority < 0
    or (
        not is_good_for_a_field and n_unknown < n_values
        and (priority < 9 or is_mostly_understood or (is_status and is_all_codes))
    )
qualify
    row_number() over (
        partition by study_id, field
        -- A lesser column does not stand in for one that is withheld over some of its values.
        order by
            priority < 0 desc, is_mostly_understood desc, priority asc,
            is_withheld asc, n_understood desc, attribute asc
    ) = 1
