-- A genomic file can name a TCGA sample by the longer barcode of its aliquot.
with used as (
    {% for table in [
        'mutations', 'copy_number', 'segments', 'structural_variants', 'sample_lists'
    ] %}
        select distinct
            study_id,
            sample_id as source_sample_id,
            '{{ table }}' as used_in
        from {{ source('landing', table) }}
        {% if not loop.last %}union all{% endif %}
    {% endfor %}
),

listed as (
    select
        study_id,
        sample_id,
        {{ sample_of('sample_id') }} as short_id
    from {{ ref('stg_subjects') }}
    where sample_id is not null
)

select
    used.study_id,
    used.source_sample_id,
    coalesce(
        first(listed.sample_id order by listed.sample_id != used.source_sample_id, listed.sample_id),
        used.source_sample_id
    ) as sample_id,
    count(listed.sample_id) > 0 as is_listed,
    list(distinct used.used_in) as used_in
from used
left join
    listed
    on used.study_id = listed.study_id and {{ sample_of('used.source_sample_id') }} = listed.short_id
where used.source_sample_id is not null
group by used.study_id, used.source_sample_id
