with used as (
    {% for table in ['mutations', 'copy_number', 'segments', 'structural_variants', 'sample_lists'] %}
        select distinct
            study_id,
            sample_id as source_sample_id
        from {{ ref('stg_' ~ table) }}
        {% if not loop.last %}union{% endif %}
    {% endfor %}
)

{{ sample_names('used') }}
