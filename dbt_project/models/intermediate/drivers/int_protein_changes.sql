with used as (
    select distinct
        study_id,
        protein_change
    from {{ ref('int_mutations') }}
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
