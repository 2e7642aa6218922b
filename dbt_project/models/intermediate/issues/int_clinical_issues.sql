with readings as (
    select
        readings.*,
        sources.is_withheld,
        not readings.is_understood and not readings.means_unknown as is_unread,
        try_cast(readings.written as double) is not null and readings.kind = 'category' as is_code,
        readings.kind = 'day' as is_day,
        -- An unread code casts doubt on the others.
        is_unread or (is_code and bool_or(is_unread and is_code) over own_column) as needs_meaning,
        bool_or(readings.is_understood) over own_column as is_partly_read,
        readings.field || ':' || readings.written
        || if(readings.kind like '%category', '=MEANING', '=NUMBER') as setting
    from {{ ref('int_field_readings') }} as readings
    inner join {{ ref('int_field_sources') }} as sources using (study_id, field, attribute)
    window own_column as (partition by readings.study_id, readings.field)
),

declared as (
    select study_id from {{ ref('int_study_rules') }}
    where rule = 'immunotherapy'
),

unrecognised as (
    select
        study_id,
        'unrecognised_values' as kind,
        format(
            if(
                is_withheld,
                '{0} is withheld, with all that rests on it: {1} has values that are not understood ({2}).',
                '{0} of {1} is left unknown where it reads: {2}.'
            ),
            field, attribute, {{ examples('value') }}
        ) || ' `values` in oncohort.toml can say what these mean.' as detail,
        -- A column named TREATMENT often holds something other than cancer drugs.
        if(
            field = 'regimen' or (field = 'had_immunotherapy' and not is_partly_read and min(priority) > 1),
            'note',
            'warning'
        ) as severity,
        sum(n_values) filter (is_unread) as n_affected,
        case
            when bool_or(is_day) then null
            when count(*) > 20 then '--pattern ' || field || '=REGEX'
            else array_to_string(list_sort(list(distinct '--value ' || {{ shell_word('setting') }})), ' ')
        end as remedy
    from readings
    where
        needs_meaning
        and (field != 'had_immunotherapy' or study_id not in (select declared.study_id from declared))
    group by study_id, field, attribute, is_withheld, is_partly_read
),

-- Words such as `unknown` and `NE`, and a best response that is none of the four.
said_unknown as (
    select
        study_id,
        'values_left_unknown' as kind,
        format('{} is unknown where {} reads: {}.', field, attribute, {{ examples('value') }}) as detail,
        'note' as severity,
        sum(n_values) as n_affected
    from readings
    where
        (field = 'best_response' and text_value = 'other')
        or (
            means_unknown and vocabulary != 'end'
            and not (field = 'pdl1_category' and regexp_matches(value, '[0-9]'))
        )
    group by study_id, field, attribute
),

-- A filter on a usual type, such as nsclc, does not find these.
own_cancer_types as (
    select
        study_id,
        'cancer_type_as_written' as kind,
        format(
            'cancer_type keeps the study''s own words where {} reads: {}.', attribute, {{ examples('value') }}
        ) as detail,
        'note' as severity,
        sum(n_values) as n_affected
    from readings
    where field = 'cancer_type' and is_kept_as_written
    group by study_id, attribute
),

times_without_unit as (
    select
        times.study_id,
        'time_without_unit' as kind,
        format(
            '{} is withheld: {} does not say whether it is in days, weeks, months or years.',
            upper(times.field[:-6]), times.attribute
        ) as detail,
        'warning' as severity,
        sum(times.n_values) as n_affected,
        '--map ' || {{ shell_word("times.attribute || '=' || times.field[:-5] || 'UNIT'") }} as remedy
    from {{ ref('int_field_readings') }} as times
    anti join {{ ref('int_field_sources') }} using (study_id, attribute)
    anti join {{ ref('int_endpoints') }} as endpoints
        on
            times.study_id = endpoints.study_id
            and upper(times.field[:-6]) = endpoints.endpoint
            and endpoints.months is not null
    where times.kind = 'no_unit' and try_cast(replace(times.value, ',', '.') as double) is not null
    group by times.study_id, times.field, times.attribute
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
        'warning' as severity,
        '--date-order ORDER' as remedy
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
select * from said_unknown
union all by name
select * from own_cancer_types
union all by name
select * from times_without_unit
union all by name
select * from other_units
union all by name
select * from ambiguous_dates
union all by name
select * from absent_columns
