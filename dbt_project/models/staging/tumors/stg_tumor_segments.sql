select
    study_id,
    sample_id,
    {{ chromosome('chromosome') }} as chromosome,
    cast(start_position as bigint) as start_position,
    cast(end_position as bigint) as end_position,
    cast(log2_ratio as double) as log2_ratio,
    try_cast(copy_number as integer) as copy_number
from {{ source('landing', 'tumor_segments') }}
