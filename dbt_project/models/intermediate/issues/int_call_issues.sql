with call_findings as (
    select
        mutations.study_id,
        case
            when mutations.sample_id is null then 'call_without_sample'
            when mutations.gene is null then 'call_without_gene'
            when {{ is_date('mutations.gene') }} then 'gene_is_a_date'
            when samples.sample_id is null or not samples.has_known_genes then null
            when mutations.is_called is null then 'unknown_filter'
            when mutations.may_count and mutations.is_nonsynonymous is null then 'unknown_variant_class'
            when samples.withheld_as is not null then null
            when not samples.is_sequenced then 'call_in_unsequenced_sample'
            when not mutations.is_profiled then 'call_outside_panel'
            when mutations.is_repeat then 'repeated_call'
            when not mutations.is_passing then 'call_failed_filter'
            when not mutations.is_called then 'call_not_made'
            when mutations.is_germline then 'germline_call'
        end as kind,
        case
            when kind = 'call_in_unsequenced_sample' then mutations.sample_id
            when kind = 'call_not_made' then mutations.mutation_status
            when kind in ('call_failed_filter', 'unknown_filter') then mutations.filters
            when kind = 'unknown_variant_class' then coalesce(mutations.variant_classification, 'blank')
            else coalesce(mutations.gene, 'Entrez ' || mutations.entrez_id, 'none')
        end as example
    from {{ ref('int_mutations') }} as mutations
    left join {{ ref('int_sample_assays') }} as samples using (study_id, sample_id)
),

sample_findings as (
    select
        samples.study_id,
        case
            when samples.withheld_as is not null then samples.withheld_as
            -- No call on a panel is common, so it is worth a word only if nothing says who was sequenced.
            when
                samples.is_sequenced and samples.has_known_genes and not samples.has_calls
                and (samples.panel_id is null or not samples.has_list)
                then 'samples_without_calls'
        end as kind,
        samples.sample_id as example
    from {{ ref('int_sample_assays') }} as samples
    anti join {{ ref('int_tumor_samples') }} using (study_id, sample_id)
    union all
    select
        samples.study_id,
        'tumors_without_calls' as kind,
        samples.sample_id as example
    from {{ ref('int_sample_assays') }} as samples
    semi join {{ ref('int_tumor_samples') }} using (study_id, sample_id)
    anti join {{ ref('int_mutations') }} using (study_id, sample_id)
    where samples.is_sequenced and samples.panel_id is null
),

findings as (
    select * from call_findings
    union all
    select * from sample_findings
),

wording (kind, severity, sentence, advice) as (
    values
    (
        'call_without_sample', 'warning',
        'Calls that name no sample could be anyone''s, so their genes are unknown in every sample, '
        || 'and no TMB is computed',
        'Fill in their Tumor_Sample_Barcode, or remove them.'
    ),
    ('call_without_gene', 'note', 'Calls with no gene symbol count for no gene', ''),
    (
        'gene_is_a_date', 'warning',
        'Calls whose gene a spreadsheet turned into a date count for no gene, and leave the genes '
        || 'that look like dates unknown in their samples',
        ''
    ),
    (
        'call_in_unsequenced_sample', 'warning',
        'Calls in samples that are not listed as sequenced are not counted',
        ''
    ),
    ('call_outside_panel', 'note', 'Calls in genes that are not on the sample''s panel are not counted', ''),
    ('repeated_call', 'note', 'Rows that repeat a call of the same sample are not counted again', ''),
    ('call_failed_filter', 'warning', 'Calls that failed their FILTER are not counted', ''),
    ('call_not_made', 'note', 'Calls whose status says that they are no mutation are not counted', ''),
    (
        'unknown_filter', 'warning',
        'No call has the FILTER PASS, so it is unknown which of them count',
        'Write PASS for the calls that count, or remove the column.'
    ),
    (
        'unknown_variant_class', 'warning',
        'Calls of an unknown class leave their gene and their sample''s TMB unknown',
        'Give them a class such as Missense_Mutation or Silent.'
    ),
    ('germline_call', 'note', 'Germline calls count as mutations, but not in a computed TMB', ''),
    (
        'no_call_understood', 'warning',
        'No mutation is understood, so every gene is unknown in all samples', ''
    ),
    (
        'calls_without_sample', 'warning',
        'Over 100 calls name no sample, so every gene is unknown in all samples',
        'Fill in Tumor_Sample_Barcode on every row.'
    ),
    (
        'sample_not_matched', 'warning',
        'The MAF names samples that are not listed. They may be these under other names, so every '
        || 'gene is unknown in these',
        'Spell the samples alike in both files, or remove the others'' calls.'
    ),
    (
        'genes_not_read', 'warning',
        'Samples with too many calls that have no gene symbol are unknown in every gene',
        'Fill in Hugo_Symbol or, for Entrez IDs, run `oncohort add hgnc`.'
    ),
    ('no_calls_at_all', 'warning', 'The MAF has no call of any sample, so every gene is unknown in all', ''),
    (
        'samples_without_calls', 'warning',
        'Samples that have no row in the MAF count as sequenced, and as wild type in every gene',
        'If they were not sequenced, leave them out of the _sequenced case list or, for a table, set '
        || '`sequenced = "in_maf"` in oncohort.toml.'
    ),
    (
        'tumors_without_calls', 'warning',
        'Exomes with no somatic call count as wild type in every gene',
        'Check what each filter leaves, in tumor_samples.'
    )
)

select
    findings.study_id,
    findings.kind,
    trim(format(
        '{} ({}: {}). {}', wording.sentence, count(*), {{ examples('findings.example') }}, wording.advice
    ))
        as detail,
    wording.severity,
    count(*) as n_affected
from findings
inner join wording using (kind)
group by findings.study_id, findings.kind, wording.sentence, wording.advice, wording.severity
union all
select
    study_id,
    'unknown_panel' as kind,
    format(
        'The genes of panel {} are unknown, so its {} samples are not_profiled. '
        || 'Add the study again with --panels DIR or --download-panels, or a table with --panel.',
        panel_id, count(*)
    ) as detail,
    'warning' as severity,
    count(*) as n_affected
from {{ ref('int_sample_assays') }}
where is_sequenced and not has_known_genes
group by study_id, panel_id
