select * from {{ source('landing', 'clinical') }}
