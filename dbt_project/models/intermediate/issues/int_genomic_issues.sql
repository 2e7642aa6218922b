with unlisted_samples as (
    select
        study_id,
        'unknown_sample' as kind,
        format(
            'Samples that the clinical data does not list are in no denominator ({}: {}).',
            count(*), {{ examples('sample_id') }}
        ) as detail,
        'warning' as severity,
        count(*) as n_affected
    from {{ ref('int_sample_names') }}
    where not is_listed
    group by study_id
),

matrix_rows as (
    select
        study_id,
        'expression' as data_kind,
        source_gene
    from {{ ref('int_expression_features') }}
    where source_gene is not null
    union all
    select distinct
        study_id,
        'copy number' as data_kind,
        source_gene
    from {{ ref('stg_copy_number') }}
),

unmapped_rows as (
    select
        study_id,
        if(count(gene) = 0, 'probes_not_mapped', 'row_without_gene') as kind,
        if(
            count(gene) = 0,
            format(
                'None of the {} probes of {} is mapped to a gene, so their values are in probe_expression. '
                || 'Give a map with --platform FILE or, for Entrez and Ensembl IDs, run `oncohort add hgnc`.',
                count(*), coalesce(platform, 'the matrix')
            ),
            format(
                '{} of the {} rows of expression have no usable gene symbol, and are left out.',
                count(*) - count(gene), count(distinct feature_id)
            )
        ) as detail,
        if(count(gene) = 0, 'warning', 'note') as severity,
        count(*) - count(gene) as n_affected
    from {{ ref('int_expression_features') }}
    group by study_id, platform
    having count(gene) < count(*)
),

used_symbols as (
    select distinct
        study_id,
        source_gene
    from {{ ref('int_mutations') }}
    union
    select
        study_id,
        gene as source_gene
    from {{ ref('int_panel_genes') }}
    union
    select
        study_id,
        source_gene
    from matrix_rows
),

ambiguous_symbols as (
    select
        used_symbols.study_id,
        'ambiguous_gene_symbol' as kind,
        format(
            'Symbols that fit several genes stay as they are ({}: {}).', count(*),
            {{ examples("symbols.source_gene || ' is ' || array_to_string(symbols.rivals, ' or ')") }}
        ) as detail,
        'note' as severity,
        count(*) as n_affected
    from used_symbols
    inner join {{ ref('int_gene_symbols') }} as symbols using (source_gene)
    where symbols.rivals is not null
    group by used_symbols.study_id
),

rows_without_gene as (
    select
        study_id,
        if(source_gene is null, 'row_without_gene', 'gene_is_a_date') as kind,
        format(
            'Rows of {} with no usable gene symbol are left out ({}: {}).',
            data_kind, count(*), {{ examples("coalesce(source_gene, 'blank')") }}
        ) as detail,
        'note' as severity,
        count(*) as n_affected
    from matrix_rows
    where source_gene is null or {{ is_date('source_gene') }}
    group by study_id, kind, data_kind
),

unreadable_copy_number as (
    select
        study_id,
        'copy_number_not_discrete' as kind,
        format('{} copy-number values are not among -2, -1.5, -1, 0, 1 and 2, and are unknown.', count(*))
            as detail,
        'warning' as severity,
        count(*) as n_affected
    from {{ ref('stg_copy_number') }}
    where value not in (-2, -1.5, -1, 0, 1, 2)
    group by study_id
)

select * from unlisted_samples
union all by name
select * from unmapped_rows
union all by name
select * from ambiguous_symbols
union all by name
select * from rows_without_gene
union all by name
select * from unreadable_copy_number
