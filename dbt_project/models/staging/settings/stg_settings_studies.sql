select * from {{ source('settings', 'studies') }}
