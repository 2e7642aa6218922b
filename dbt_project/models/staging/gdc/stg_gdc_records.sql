select * from {{ source('landing', 'gdc_records') }}
