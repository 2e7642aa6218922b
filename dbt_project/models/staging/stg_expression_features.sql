select
    study_id,
    feature_id,
    platform,
    entrez_id,
    coalesce(label, gene, entrez_id) as feature,
    {{ known('gene') }} as genes
from {{ source('landing', 'expression_features') }}
