select
    study_id,
    sample_id,
    {{ symbol(known('gene')) }} as source_gene,
    entrez_id,
    {{ finite('value') }} as value,
    driver_flag
from {{ source('landing', 'copy_number') }}
