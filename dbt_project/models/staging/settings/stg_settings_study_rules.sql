select * from {{ source('settings', 'study_rules') }}
