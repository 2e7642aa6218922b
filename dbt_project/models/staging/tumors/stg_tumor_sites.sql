select
    study_id,
    sample_id,
    role,
    {{ chromosome('chromosome') }} as chromosome,
    try_cast(start_position as bigint) as start_position,
    reference_allele,
    alternate_allele,
    value
from {{ source('landing', 'tumor_sites') }}
