with events as (
    select * from {{ ref('int_treatment_events') }}
),

lines as (
    select * from {{ ref('int_treatment_lines') }}
),

unknown_drugs as (
    select
        study_id,
        'unknown_drugs' as kind,
        'Whether these treatments are checkpoint inhibitors is unknown: ' || {{ examples('text') }} || '.'
            as detail,
        'note' as severity,
        count(distinct patient_id) as n_affected
    from events
    where has_checkpoint_inhibitor is null
    group by study_id
),

unread_days as (
    select
        study_id,
        'unread_treatment_days' as kind,
        'These starts or stops of treatments are left unknown: ' || {{ examples('unread_day') }}
        || '. Numbers are read as days if the column says so, as in Start day.' as detail,
        'warning' as severity,
        count(*) as n_affected
    from {{ ref('int_sheet_treatments') }}
    where unread_day is not null
    group by study_id
),

unread_lines as (
    select
        study_id,
        'unread_lines' as kind,
        'These lines are no numbers, and are left unknown: ' || {{ examples('written_line') }} || '.'
            as detail,
        'warning' as severity,
        count(*) as n_affected
    from events
    where written_line is not null and given_line is null
    group by study_id
),

by_patient as (
    select
        study_id,
        patient_id,
        'treatment_stops_before_start' as kind,
        'A treatment stops before it starts, so its stop is unknown' as finding,
        'warning' as severity
    from events
    where stops_before_start
    union all
    select
        study_id,
        patient_id,
        'line_unknown' as kind,
        'A line is unknown: a treatment has no start, or has no number where others do' as finding,
        'note' as severity
    from lines
    where line is null
    union all
    select
        lines.study_id,
        lines.patient_id,
        'lines_disagree' as kind,
        'line_of_therapy is kept, though the treatments give the checkpoint inhibitor another' as finding,
        'warning' as severity
    from lines
    inner join {{ ref('int_patient_fields') }} as fields using (study_id, patient_id)
    where
        lines.has_checkpoint_inhibitor and lines.line_source = 'study'
        and fields.line_of_therapy is not null
    group by lines.study_id, lines.patient_id
    having
        not bool_or(if(
            fields.line_bound like '>%',
            lines.line >= fields.line_of_therapy,
            lines.line = fields.line_of_therapy
        ))
    union all
    select
        study_id,
        patient_id,
        'code_contradicts_histology' as kind,
        'oncotree_code follows the histology, which the code that is given contradicts' as finding,
        'note' as severity
    from {{ ref('int_cancer_codes') }}
    where contradicts_histology
),

of_patients as (
    select
        study_id,
        kind,
        format('{} ({}).', finding, {{ examples('patient_id') }}) as detail,
        severity,
        count(distinct patient_id) as n_affected
    from by_patient
    group by study_id, kind, finding, severity
),

implied_cancer_types as (
    select
        study_id,
        'cancer_type_implied' as kind,
        format(
            'No cancer type is given. Every patient is taken to have NSCLC, the only cancer that {} names.',
            attribute
        ) as detail,
        'warning' as severity,
        '--cancer-type nsclc' as remedy
    from {{ ref('int_implied_cancer_types') }}
),

codes_outside_tree as (
    select
        codes.study_id,
        'codes_outside_oncotree' as kind,
        'These codes are not in the OncoTree at hand, so a filter on a broader type cannot place them: '
        || {{ examples('codes.oncotree_code') }} || '. `oncohort add reference oncotree` gets the whole tree.'
            as detail,
        'note' as severity,
        count(*) as n_affected
    from {{ ref('int_cancer_codes') }} as codes
    anti join {{ ref('int_oncotree') }} using (oncotree_code)
    where codes.oncotree_code is not null
    group by codes.study_id
)

select * from unknown_drugs
union all by name
select * from unread_days
union all by name
select * from unread_lines
union all by name
select * from of_patients
union all by name
select * from codes_outside_tree
union all by name
select * from implied_cancer_types
