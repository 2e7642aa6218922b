select
    study_id,
    sample_id,
    {{ genome_build('genome_build') }} as genome_build,
    {{ chromosome('chromosome') }} as chromosome,
    try_cast(start_position as bigint) as start_position,
    try_cast(end_position as bigint) as end_position,
    try_cast(n_markers as integer) as n_markers,
    {{ finite("replace(log2_ratio, ',', '.')") }} as log2_ratio
from {{ source('landing', 'segments') }}
