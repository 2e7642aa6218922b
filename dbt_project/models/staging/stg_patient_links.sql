select * from {{ source('landing', 'patient_links') }}
