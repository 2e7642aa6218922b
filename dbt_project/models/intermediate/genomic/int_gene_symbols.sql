select
    old_symbol as source_gene,
    gene
from {{ ref('gene_renames') }}
