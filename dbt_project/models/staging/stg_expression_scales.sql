select * from {{ source('landing', 'expression_scales') }}
