select * from {{ source('landing', 'profiles') }}
