with variants as (
    select
        variants.study_id,
        names.sample_id,
        {% for site in [1, 2] %}
            variants.source_gene_{{ site }},
            coalesce(symbols_{{ site }}.gene, variants.source_gene_{{ site }}) as gene_{{ site }},
        {% endfor %}
        concat_ws(' ', variants.description, variants.variant_class, variants.frame_effect) as words,
        coalesce(statuses.is_germline, false) as is_germline,
        variants.driver_flag
    from {{ ref('stg_structural_variants') }} as variants
    inner join {{ ref('int_sample_names') }} as names
        on variants.study_id = names.study_id and variants.sample_id = names.source_sample_id
    {% for site in [1, 2] %}
        left join {{ ref('int_gene_symbols') }} as symbols_{{ site }}
            on variants.source_gene_{{ site }} = symbols_{{ site }}.source_gene
    {% endfor %}
    left join {{ ref('call_statuses') }} as statuses on {{ term('variants.status') }} = statuses.term
    where statuses.is_called is not false
),

described as (
    select
        *,
        -- Older files have a row for each partner, and name the other only in words.
        nullif(regexp_extract(replace(words, '::', '-'), '[A-Z][A-Za-z0-9]+-[A-Z][A-Z0-9-]*[A-Z0-9]\b'), '')
            as pair_in_words,
        case
            when gene_1 != gene_2 then 'fusion'
            when gene_1 = gene_2 or regexp_matches(words, '(?i)intragenic') then 'intragenic'
            when regexp_matches(words, '(?i)fusion|rearrange|transloc') then 'fusion'
            when pair_in_words is not null or words = '' then 'fusion'
            else 'intragenic'
        end as variant_class,
        case
            when variant_class = 'intragenic' then coalesce(gene_1, gene_2) || ' intragenic'
            -- The breakpoints are often not in the order of the fused protein.
            when pair_in_words = source_gene_2 || '-' || source_gene_1 then gene_2 || '-' || gene_1
            else coalesce(gene_1 || '-' || gene_2, pair_in_words, coalesce(gene_1, gene_2) || ' fusion')
        end as description
    from variants
),

partners as (
    select
        *,
        unnest(list_distinct([gene_1, gene_2])) as gene
    from described
)

select
    study_id,
    sample_id,
    gene,
    if(variant_class = 'fusion', coalesce(
        nullif(gene_1, gene), nullif(gene_2, gene),
        if(starts_with(pair_in_words, gene || '-'), pair_in_words[length(gene) + 2:], null),
        if(ends_with(pair_in_words, '-' || gene), left(pair_in_words, -length(gene) - 1), null)
    ), null) as partner,
    description,
    variant_class,
    is_germline,
    regexp_matches(words, '(?i)antisense') as is_antisense,
    regexp_matches(words, '(?i)out.of.frame|frame.?shift') as is_out_of_frame,
    gene = 'MET' and {{ names_met_exon_14('words') }} as is_met_exon_14,
    {{ flag_value('driver_flag') }} as source_is_driver
from partners
where not {{ is_date('gene') }}
