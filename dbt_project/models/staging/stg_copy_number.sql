select
    study_id,
    sample_id,
    {{ symbol(known('gene')) }} as source_gene,
    {{ finite('value') }} as value
from {{ source('landing', 'copy_number') }}
