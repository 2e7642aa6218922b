select
    segments.study_id,
    names.sample_id,
    {{ genome_build('segments.genome_build') }} as genome_build,
    {{ chromosome('segments.chromosome') }} as chromosome,
    try_cast(segments.start_position as bigint) as start_position,
    try_cast(segments.end_position as bigint) as end_position,
    try_cast(segments.n_markers as integer) as n_markers,
    {{ finite("replace(segments.log2_ratio, ',', '.')") }} as log2_ratio
from {{ source('landing', 'segments') }} as segments
inner join {{ ref('int_sample_names') }} as names
    on segments.study_id = names.study_id and segments.sample_id = names.source_sample_id
