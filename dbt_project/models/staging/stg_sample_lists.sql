select * from {{ source('landing', 'sample_lists') }}
