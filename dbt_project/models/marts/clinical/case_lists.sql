select distinct
    lists.study_id,
    lists.list_id,
    lists.name,
    names.sample_id
from {{ ref('stg_sample_lists') }} as lists
inner join {{ ref('int_sample_names') }} as names
    on lists.study_id = names.study_id and lists.sample_id = names.source_sample_id
