select
    study_id,
    sample_id,
    profile,
    {{ known('panel_id') }} as panel_id
from {{ source('landing', 'panel_matrix') }}
