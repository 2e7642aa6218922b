{# The rows of `int_protein_changes` for the relation `calls`. #}
{% macro protein_places(calls) -%}
with used as (
    select distinct
        study_id,
        protein_change
    from {{ calls }}
    -- Exons, introns and bases are numbered too.
    where not regexp_matches(protein_change, '^(EX(ON)?|IVS)[0-9]|^-?[0-9_+-]+[ACGT]>[ACGT]$')
),

parsed as (
    select
        *,
        regexp_extract(
            protein_change,
            '^(?:-|([A-Z*]*))([0-9]{1,6})(?:[_-][A-Z*]?([0-9]{1,6}))?',
            ['residues', 'low', 'high']
        ) as parts
    from used
)

select
    study_id,
    protein_change,
    cast(parts['low'] as integer) as protein_start,
    -- Older MAFs list every residue that is changed, as in ELREA746fs.
    cast(greatest(
        try_cast(parts['high'] as integer), protein_start + greatest(length(parts['residues']) - 1, 0)
    ) as integer) as protein_end,
    nullif(left(parts['residues'], 1), '') as residue,
    -- For a class that says too little, such as `indel`.
    case
        when contains(protein_change, 'fs') then 'frameshift'
        when contains(protein_change, 'splice') then 'splice_site'
        when ends_with(protein_change, '*') then 'nonsense'
        when regexp_matches(protein_change, 'del|ins|dup') then 'inframe'
        when regexp_full_match(protein_change, '[A-Z][0-9]+[A-Z]') then 'missense'
    end as implied_class
from parsed
where parts['low'] != ''
{%- endmacro %}

{# The rows of `int_driver_changes`. `calls` has the `change_columns`, and the other two relations are its
   `int_variant_classes` and `protein_places`. A tumor's candidates are judged before they are mutations. #}
{% macro driver_changes(calls, classes, places) -%}
with hotspots as (
    select
        * exclude (kind),
        case kind when 'residue' then 'missense' when 'splice' then 'splice_site' else kind end
            as variant_class
    from {{ ref('int_hotspots') }}
),

cancer_genes as (
    select gene from hotspots
    union
    select gene from {{ ref('int_gene_roles') }}
),

used as (
    select distinct {{ change_columns('calls') }}
    from {{ calls }} as calls
    left join cancer_genes on calls.gene = cancer_genes.gene
    where
        cancer_genes.gene is not null or calls.driver_flag is not null
        or {{ flag_value('calls.hotspot_flag') }}
),

changes as (
    select
        used.*,
        hash({{ change_columns('used') }}) as change_key,
        places.protein_start,
        places.protein_end,
        places.residue,
        coalesce(
            nullif(classes.consequence, 'other'), if(classes.is_nonsynonymous, places.implied_class, null)
        ) as variant_class,
        classes.is_nonsynonymous,
        concat_ws(' ', used.protein_change, used.coding_change) as words,
        coalesce(used.end_position, used.start_position) as last_position
    from used
    left join {{ classes }} as classes using (study_id, variant_classification)
    left join {{ places }} as places using (study_id, protein_change)
),

-- Another amino acid at a hotspot's number means that the call is on another transcript.
at_hotspots as (
    select changes.change_key
    from changes
    semi join hotspots
        on
            changes.gene = hotspots.gene
            and changes.variant_class = hotspots.variant_class
            and changes.protein_start <= hotspots.protein_end
            and changes.protein_end >= hotspots.protein_start
            and coalesce(
                changes.residue = hotspots.residue or changes.protein_start < hotspots.protein_start, true
            )
),

at_sites as (
    select
        changes.change_key,
        min(sites.reason) as reason
    from changes
    inner join {{ ref('driver_sites') }} as sites
        on
            changes.gene = sites.gene
            and changes.start_position <= sites.end_position
            and changes.last_position >= sites.start_position
            and changes.last_position - changes.start_position + 1 >= sites.min_bases
            and coalesce(changes.genome_build = sites.genome_build, true)
            and coalesce(contains(changes.alternate_allele, sites.alternate_base), true)
    group by changes.change_key
),

classes_with_hotspots as (
    select
        gene,
        list(distinct variant_class) as variant_classes
    from hotspots
    group by gene
),

judged as (
    select
        changes.study_id,
        changes.change_key,
        coalesce(
            regexp_extract(changes.exon, '[0-9]+'),
            regexp_extract(changes.words, '(?i)ex(?:on)? ?([0-9]+)', 1)
        ) as exon_number,
        at_hotspots.change_key is not null
        or coalesce(changes.is_nonsynonymous and {{ flag_value('changes.hotspot_flag') }}, false)
            as is_at_hotspot,
        case
            when at_sites.reason is not null then at_sites.reason
            -- The second of each pair of numbers is that of MET's longer transcript.
            when
                changes.gene = 'MET' and (
                    {{ names_met_exon_14('changes.words') }}
                    or regexp_matches(changes.words, '\b(D1010|D1028)[HNY]|c\.(3028|3082)\+[1-3][^0-9]')
                    or changes.variant_class = 'splice_site' and (
                        changes.protein_start between 963 and 1028
                        or regexp_matches(changes.words, 'c\.(2888|2942)-')
                    )
                )
                then 'MET exon 14'
            when
                changes.gene = 'TERT' and regexp_matches(changes.words, '-(124|146) ?C>T|\bC2(28|50)T\b')
                then 'TERT promoter'
            when roles.is_suppressor and changes.variant_class in ('nonsense', 'frameshift', 'start_lost')
                then 'truncated suppressor'
            when is_at_hotspot and changes.variant_class = 'inframe' then 'in-frame region'
            when is_at_hotspot then 'hotspot'
            when
                changes.variant_class = 'inframe' and changes.protein_start is null
                and changes.gene || ' ' || exon_number in (
                    'EGFR 19', 'EGFR 20', 'ERBB2 20', 'KIT 9', 'KIT 11'
                )
                then 'in-frame region'
            when roles.is_suppressor and changes.variant_class = 'splice_site'
                then 'splice site of a suppressor'
            when {{ flag_value('changes.driver_flag') }} then 'study annotation'
        end as driver_reason,
        -- Whether the rule needs a class or a place that the call does not give.
        case
            when changes.is_nonsynonymous is false then false
            when changes.variant_class is null then roles.is_suppressor or listed.gene is not null
            when changes.protein_start is not null then false
            when changes.gene = 'MET' and changes.variant_class = 'splice_site'
                then changes.start_position is null
            else list_contains(listed.variant_classes, changes.variant_class)
        end as is_unclear,
        changes.driver_flag is not null and {{ flag_value('changes.driver_flag') }} is null
            as has_unread_flag
    from changes
    left join at_hotspots using (change_key)
    left join at_sites using (change_key)
    left join {{ ref('int_gene_roles') }} as roles on changes.gene = roles.gene
    left join classes_with_hotspots as listed on changes.gene = listed.gene
)

select
    study_id,
    change_key,
    case
        when is_at_hotspot or driver_reason in ('in-frame region', 'TERT promoter') then true
        when is_unclear is not true then false
    end as is_hotspot,
    driver_reason
from judged
where driver_reason is not null or is_unclear or has_unread_flag
{%- endmacro %}
