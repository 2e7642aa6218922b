select * from {{ source('models', 'somatic') }}
