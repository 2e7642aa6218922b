with used as (
    select distinct
        study_id,
        variant_classification
    from {{ ref('stg_mutations') }}
    union
    select
        study_id,
        variant_classification
    from (
        select
            study_id,
            {{ maf_columns() }}
        from {{ ref('int_tumor_features') }}
    ) as of_tumors
),

-- VEP joins consequences with & or a comma, SnpEff with +, and ANNOVAR with a semicolon.
parts as (
    select
        *,
        unnest(regexp_extract_all(replace(variant_classification, '’', ''''), '[^&,;+|/]+')) as part
    from used
)

-- One part that changes the protein is enough, and otherwise an unknown part leaves it open.
select
    parts.study_id,
    parts.variant_classification,
    case
        when bool_or(classes.consequence != 'none') then true
        when count(classes.term) = count(*) then false
    end as is_nonsynonymous,
    arg_min(classes.consequence, classes.rank) filter (classes.consequence != 'none') as consequence
from parts
left join {{ ref('variant_classes') }} as classes on {{ term('parts.part') }} = classes.term
group by all
