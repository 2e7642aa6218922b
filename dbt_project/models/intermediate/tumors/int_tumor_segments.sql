with typed as (
    select
        study_id,
        sample_id,
        {{ chromosome('chromosome') }} as chromosome,
        cast(start_position as bigint) as start_position,
        cast(end_position as bigint) as end_position,
        cast(log2_ratio as double) as log2_ratio,
        try_cast(copy_number as integer) as copy_number
    from {{ source('landing', 'tumor_segments') }}
    where log2_ratio is not null
)

select
    study_id,
    sample_id,
    chromosome,
    row_number() over (
        partition by study_id, sample_id order by chromosome, start_position, end_position, log2_ratio
    ) as segment,
    start_position,
    -- Where two overlap, the later one holds the base.
    least(
        end_position,
        lead(start_position) over (
            partition by study_id, sample_id, chromosome order by start_position, end_position, log2_ratio
        ) - 1
    ) as end_position,
    log2_ratio,
    if(copy_number < 0, null, copy_number) as copy_number,
    coalesce(copy_number < 0, false) as is_copy_number_negative
from typed
