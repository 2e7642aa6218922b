select
    variants.study_id,
    names.sample_id,
    {% for site in [1, 2] %}
        coalesce(symbols_{{ site }}.gene, {{ symbol(known('variants.gene_' ~ site)) }}) as gene_{{ site }},
        {{ chromosome(known('variants.chromosome_' ~ site)) }} as chromosome_{{ site }},
        try_cast(variants.position_{{ site }} as bigint) as position_{{ site }},
    {% endfor %}
    {{ known('variants.variant_class') }} as variant_class,
    {{ known('variants.frame_effect') }} as frame_effect,
    {{ known('variants.description') }} as description,
    {{ known('variants.status') }} as status
from {{ source('landing', 'structural_variants') }} as variants
inner join {{ ref('int_sample_names') }} as names
    on variants.study_id = names.study_id and variants.sample_id = names.source_sample_id
{% for site in [1, 2] %}
    left join {{ ref('int_gene_symbols') }} as symbols_{{ site }}
        on {{ symbol('variants.gene_' ~ site) }} = symbols_{{ site }}.source_gene
{% endfor %}
