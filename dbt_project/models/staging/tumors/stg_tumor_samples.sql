select
    study_id,
    sample_id,
    patient_id,
    tumor_column,
    genome_build,
    truth_source,
    cast(megabases as double) as megabases,
    cast(purity as double) as purity,
    split,
    sex
from {{ source('landing', 'tumor_samples') }}
