select
    variants.study_id,
    names.sample_id,
    {% for site in [1, 2] %}
        coalesce(symbols_{{ site }}.gene, variants.source_gene_{{ site }}) as gene_{{ site }},
        variants.chromosome_{{ site }},
        variants.position_{{ site }},
    {% endfor %}
    variants.variant_class,
    variants.frame_effect,
    variants.description,
    variants.status
from {{ ref('stg_structural_variants') }} as variants
inner join {{ ref('int_sample_names') }} as names
    on variants.study_id = names.study_id and variants.sample_id = names.source_sample_id
{% for site in [1, 2] %}
    left join {{ ref('int_gene_symbols') }} as symbols_{{ site }}
        on variants.source_gene_{{ site }} = symbols_{{ site }}.source_gene
{% endfor %}
