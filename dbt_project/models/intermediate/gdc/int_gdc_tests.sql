{% set naming = [
    'gene_symbol', 'second_gene_symbol', 'antigen', 'laboratory_test', 'molecular_analysis_method'
] %}

with records as (
    select * from {{ ref('stg_gdc_records') }}
    where entity = 'molecular_tests'
),

-- A result means nothing apart from what was tested, so that becomes part of the attribute's name.
tests as (
    select
        study_id,
        patient_id,
        record_id,
        string_agg(value, ' ' order by list_position({{ naming }}, attribute))
        filter (attribute in {{ naming }}) as test_name,
        any_value(value) filter (attribute = 'test_units') as units
    from records
    where lower(value) not in ('not applicable', 'not reported', 'unknown')
    group by all
)

select
    study_id,
    patient_id,
    concat(
        'molecular_tests.', tests.test_name || '.', records.attribute,
        if(records.attribute = 'test_value', ' (' || tests.units || ')', null)
    ) as attribute,
    string_agg(distinct records.value, '; ' order by records.value) as value
from records
inner join tests using (study_id, patient_id, record_id)
where records.attribute not in {{ naming + ['test_units'] }}
group by all
