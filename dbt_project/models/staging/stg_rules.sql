select * from {{ source('landing', 'rules') }}
