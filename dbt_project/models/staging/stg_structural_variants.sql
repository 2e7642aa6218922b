select
    study_id,
    sample_id,
    {% for site in [1, 2] %}
        {{ symbol(known('gene_' ~ site)) }} as source_gene_{{ site }},
        {{ chromosome(known('chromosome_' ~ site)) }} as chromosome_{{ site }},
        try_cast(position_{{ site }} as bigint) as position_{{ site }},
    {% endfor %}
    {{ known('variant_class') }} as variant_class,
    {{ known('frame_effect') }} as frame_effect,
    {{ known('description') }} as description,
    {{ known('status') }} as status,
    driver_flag
from {{ source('landing', 'structural_variants') }}
