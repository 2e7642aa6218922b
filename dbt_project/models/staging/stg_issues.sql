select * from {{ source('landing', 'issues') }}
