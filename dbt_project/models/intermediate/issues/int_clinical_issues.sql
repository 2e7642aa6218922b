with unrecognised as (
    select
        readings.study_id,
        'unrecognised_values' as kind,
        format(
            '{} of {} is left unknown where it reads: {}. `values` in oncohort.toml can say what these mean.',
            readings.field, readings.attribute, {{ examples('readings.value') }}
        ) as detail,
        'warning' as severity,
        sum(readings.n_values) as n_affected
    from {{ ref('int_field_readings') }} as readings
    inner join {{ ref('int_field_sources') }} using (study_id, field, attribute)
    where not readings.is_understood and not readings.means_unknown
    group by readings.study_id, readings.field, readings.attribute
),

other_units as (
    select distinct
        readings.study_id,
        'unit_converted' as kind,
        format(
            '{} is multiplied by {:.3g} to give {}: its range shows that it is in another unit.',
            readings.attribute, 1 / readings.divisor, readings.field
        ) as detail,
        'note' as severity
    from {{ ref('int_field_readings') }} as readings
    inner join {{ ref('int_field_sources') }} using (study_id, field, attribute)
    where readings.divisor != 1
),

ambiguous_dates as (
    select
        study_id,
        'ambiguous_dates' as kind,
        format(
            'Dates that could have the day or the month first are left unknown ({}). '
            || 'Set `date_order` to day_first or month_first for the study.', {{ examples('value') }}
        ) as detail,
        'warning' as severity
    from {{ ref('int_date_readings') }}
    where is_ambiguous
    group by study_id
),

absent_columns as (
    select
        rules.study_id,
        'column_not_found' as kind,
        format(
            '{} should come from the column {}, which has no values or is absent.', rules.field, rules.value
        )
            as detail,
        'warning' as severity
    from {{ ref('int_study_rules') }} as rules
    semi join {{ ref('stg_study') }} using (study_id)
    anti join {{ ref('int_field_candidates') }} using (study_id, field)
    where rules.rule = 'column' and rules.value is not null
)

select * from unrecognised
union all by name
select * from other_units
union all by name
select * from ambiguous_dates
union all by name
select * from absent_columns
