{{ config(tags=['across_studies']) }}

select * from {{ source('settings', 'options') }}
