select
    study_id,
    sample_id,
    chromosome,
    row_number() over (
        partition by study_id, sample_id order by chromosome, start_position, end_position, log2_ratio
    ) as segment,
    start_position,
    -- Bases in two overlapping segments belong to the one that starts later.
    least(
        end_position,
        lead(start_position) over (
            partition by study_id, sample_id, chromosome order by start_position, end_position, log2_ratio
        ) - 1
    ) as end_position,
    log2_ratio,
    if(copy_number < 0, null, copy_number) as copy_number,
    coalesce(copy_number < 0, false) as is_copy_number_negative
from {{ ref('stg_tumor_segments') }}
where log2_ratio is not null
