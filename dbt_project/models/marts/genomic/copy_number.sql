select
    calls.study_id,
    names.sample_id,
    coalesce(symbols.gene, calls.source_gene) as gene,
    -- Where two rows name the same gene, the stronger call is kept.
    first(calls.value order by abs(calls.value) desc, calls.value asc) filter (
        calls.value in (-2, -1.5, -1, 1, 2)
    )
        as value
from {{ ref('stg_copy_number') }} as calls
inner join {{ ref('int_sample_names') }} as names
    on calls.study_id = names.study_id and calls.sample_id = names.source_sample_id
left join {{ ref('int_gene_symbols') }} as symbols on calls.source_gene = symbols.source_gene
where calls.value is distinct from 0 and not {{ is_date('calls.source_gene') }}
group by all
