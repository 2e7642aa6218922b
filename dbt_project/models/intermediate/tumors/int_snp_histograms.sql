{{ config(materialized='view') }}

with counted as (
    select
        study_id,
        sample_id,
        segment,
        {% for bin in range(20) %}
            count(*) filter (where alternate_reads * 20 // depth = {{ bin }}) as bin_{{ bin }},
        {% endfor %}
        count(*) as n_snps
    from {{ ref('int_tumor_snps') }}
    group by all
),

-- How many steps of 0.01 in copy ratio it takes to reach each other segment of the chromosome.
neighbours as (
    select
        counted.* exclude (segment),  -- noqa: RF02
        own.segment,
        if(
            own.segment = other.segment,
            0,
            greatest(1, ceil(round(100 * abs(pow(2, own.log2_ratio) - pow(2, other.log2_ratio)), 6)))
        ) as step
    from {{ ref('int_tumor_segments') }} as own
    inner join {{ ref('int_tumor_segments') }} as other
        on
            own.study_id = other.study_id
            and own.sample_id = other.sample_id
            and own.chromosome = other.chromosome
    inner join counted
        on
            other.study_id = counted.study_id
            and other.sample_id = counted.sample_id
            and other.segment = counted.segment
),

reached as (
    select * from neighbours
    where step <= 100
    qualify
        coalesce(sum(n_snps) over (
            partition by study_id, sample_id, segment
            order by step range between unbounded preceding and 1 preceding
        ), 0) <= 20
)

select
    study_id,
    sample_id,
    segment,
    cast([
        {% for bin in range(20) %}
            sum(bin_{{ bin }}){{ '' if loop.last else ',' }}
        {% endfor %}
    ] as integer[]) as snp_vaf_counts
from reached
group by all
