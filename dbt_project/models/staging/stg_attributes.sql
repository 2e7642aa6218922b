select * from {{ source('landing', 'attributes') }}
