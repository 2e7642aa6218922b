select
    study_id,
    name,
    description,
    cancer_type,
    citation,
    pmid,
    try_cast(is_simulated as boolean) as is_simulated,
    licence,
    version
from {{ source('landing', 'study') }}
