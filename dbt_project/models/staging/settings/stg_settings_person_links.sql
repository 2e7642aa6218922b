select * from {{ source('settings', 'person_links') }}
