select
    study_id,
    feature_id,
    {{ symbol(known('gene')) }} as source_gene
from {{ source('landing', 'expression_features') }}
