with candidates as (
    select
        study_id,
        field,
        attribute,
        priority,
        sum(n_values) as n_values,
        coalesce(sum(n_values) filter (is_understood), 0) as n_understood,
        coalesce(sum(n_values) filter (means_unknown), 0) as n_unknown
    from {{ ref('int_field_readings') }}
    group by all
),

judged as (
    select
        *,
        n_understood > 0 and 2 * n_understood >= n_values - n_unknown as is_good,
        bool_or(is_good) over (partition by study_id, attribute) as is_good_for_a_field
    from candidates
)

select
    study_id,
    field,
    attribute,
    cast(n_values as bigint) as n_values,
    cast(n_understood as bigint) as n_understood
from judged
-- A column such as RESPONSE can be either of two fields, and is read only as the one that it fits.
-- A name of priority 9, such as TISSUE, often holds something else.
where is_good or priority < 0 or (priority < 9 and not is_good_for_a_field and n_unknown < n_values)
qualify
    row_number()
        over (
            partition by study_id, field order by not is_good, priority asc, n_understood desc, attribute asc
        )
    = 1
