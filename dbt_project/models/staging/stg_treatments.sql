select * from {{ source('landing', 'treatments') }}
