with call_findings as (
    select
        mutations.study_id,
        coalesce(mutations.gene, 'Entrez ' || mutations.entrez_id, 'none') as gene,
        mutations.variant_classification,
        mutations.mutation_status,
        mutations.sample_id,
        case
            when mutations.gene is null then 'call_without_gene'
            when {{ is_date('mutations.gene') }} then 'gene_is_a_date'
            when samples.sample_id is null or not samples.has_known_genes then null
            when not samples.is_sequenced then 'call_in_unsequenced_sample'
            when not mutations.is_profiled then 'call_outside_panel'
            when not mutations.is_called then 'call_not_made'
            when mutations.is_nonsynonymous is null then 'unknown_variant_class'
            when mutations.is_germline then 'germline_call'
        end as kind
    from {{ ref('int_mutations') }} as mutations
    left join {{ ref('int_sample_assays') }} as samples using (study_id, sample_id)
),

wording (kind, severity, sentence) as (
    values
    ('call_without_gene', 'note', 'Calls with no gene symbol count for no gene'),
    ('gene_is_a_date', 'warning', 'Calls whose gene a spreadsheet turned into a date count for no gene'),
    (
        'call_in_unsequenced_sample',
        'warning',
        'Calls in samples that are not listed as sequenced are not counted'
    ),
    ('call_outside_panel', 'note', 'Calls in genes that are not on the sample''s panel are not counted'),
    ('call_not_made', 'note', 'Calls whose status says that they are no mutation are not counted'),
    ('unknown_variant_class', 'warning', 'Calls of an unknown class are not counted'),
    ('germline_call', 'note', 'Germline calls count as mutations, but not in a computed TMB')
),

calls as (
    select
        call_findings.study_id,
        call_findings.kind,
        format('{} ({}: {}).', wording.sentence, count(*), {{ examples(
            "case call_findings.kind
                when 'call_in_unsequenced_sample' then call_findings.sample_id
                when 'call_not_made' then call_findings.mutation_status
                when 'unknown_variant_class' then coalesce(call_findings.variant_classification, 'blank')
                else call_findings.gene
            end"
        ) }}) as detail,
        wording.severity,
        count(*) as n_affected
    from call_findings
    inner join wording using (kind)
    group by call_findings.study_id, call_findings.kind, wording.sentence, wording.severity
),

unknown_panels as (
    select
        study_id,
        'unknown_panel' as kind,
        format(
            'The genes of panel {} are unknown, so its {} samples are not_profiled. '
            || 'Add the study again with --panels DIR or --download-panels.', panel_id, count(*)
        ) as detail,
        'warning' as severity,
        count(*) as n_affected
    from {{ ref('int_sample_assays') }}
    where is_sequenced and not has_known_genes
    group by study_id, panel_id
),

unlisted_samples as (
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

select * from calls
union all by name
select * from unknown_panels
union all by name
select * from unlisted_samples
union all by name
select * from unmapped_rows
union all by name
select * from ambiguous_symbols
union all by name
select * from rows_without_gene
union all by name
select * from unreadable_copy_number
