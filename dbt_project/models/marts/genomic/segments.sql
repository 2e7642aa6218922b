select
    segments.study_id,
    names.sample_id,
    segments.genome_build,
    segments.chromosome,
    segments.start_position,
    segments.end_position,
    segments.n_markers,
    segments.log2_ratio
from {{ ref('stg_segments') }} as segments
inner join {{ ref('int_sample_names') }} as names
    on segments.study_id = names.study_id and segments.sample_id = names.source_sample_id
