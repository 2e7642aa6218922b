with parts as (
    select distinct
        part,
        months_per_unit
    from {{ ref('endpoint_parts') }}
),

part_values as (
    select
        patient_values.*,
        parts.*,
        upper(patient_values.field[:-length(parts.part) - 2]) as endpoint
    from {{ ref('int_patient_values') }} as patient_values
    anti join {{ ref('fields') }} using (field)
    inner join parts on ends_with(patient_values.field, '_' || parts.part)
)

select
    study_id,
    patient_id,
    endpoint,
    -- If the time is given in several units, months are preferred.
    first(number_value * months_per_unit order by part != 'months', part) filter (
        months_per_unit is not null
    )
        as given_months,
    bool_and(part = 'days') filter (months_per_unit is not null) as is_given_in_days,
    any_value(text_value = 'event') filter (part = 'status') as given_event,
    any_value(number_value) filter (part = 'start') as start_day,
    any_value(number_value) filter (part = 'end') as end_day,
    any_value(number_value) filter (part = 'last_contact') as last_contact_day
from part_values
group by all
