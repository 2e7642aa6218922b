"""A model's genes and queries, for patients who are not in the warehouse."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from oncohort.analytics.cohorts.oql.parser import is_query, merged
from oncohort.analytics.cohorts.records import query_status
from oncohort.analytics.models.patient.frequent_genes import gene_matrix
from oncohort.orchestration.curation.in_memory import Curation

#: Each column that has a value, with the gene that its name would stand for.
_COLUMNS = """
    with columns as (
        select attribute,
            regexp_replace(attribute, '(?i)[ _.-](mut|mutation|mutated|mutant)?[ _.-]?(status)?$', '') as name
        from (select distinct attribute from {{ ref('int_clinical') }} where value is not null)
    )
    select attribute, coalesce(symbols.gene, {{ symbol('name') }}) as gene
    from columns
    left join {{ ref('int_gene_symbols') }} as symbols on {{ symbol('name') }} = symbols.source_gene
    order by attribute
"""
#: Where a patient has several samples, the value is that of the index sample.
_CELLS = """
    with cells as (
        select patient_id, value
        from {{ ref('int_clinical') }} as clinical
        semi join gene_columns using (attribute)
        inner join {{ ref('patient_records') }} as records using (patient_id)
        where value is not null and coalesce(clinical.sample_id = records.sample_id, true)
    ),
    meanings as (
        select value, min(terms.meaning) as meaning, count(terms.pattern) > 0 as is_known
        from (select distinct value from cells)
        left join {{ ref('field_terms') }} as terms
            on terms.vocabulary in ('gene_status', 'any')
            and regexp_full_match({{ term('value') }}, terms.pattern)
        group by value
    )
    from cells inner join meanings using (value)
"""
_READ_BY_QUERIES = ["alterations", "copy_number", "gene_names", "gene_sets", "profiled_samples"]


def columns_by_name(curation: Curation) -> pd.DataFrame:
    """Every `attribute` that was given, with its `gene`."""
    return curation.query(_COLUMNS).df()


def columns_of(gene: str, columns: pd.DataFrame) -> pd.DataFrame:
    """A query's column is named as the query is, or by its label."""
    if not is_query(gene):
        return columns[columns["gene"] == gene]
    return columns[columns["attribute"].map(_key).isin({_key(gene), _key(merged(gene).label)})]


def stated_cells(curation: Curation, columns: pd.DataFrame) -> pd.DataFrame:
    """The `patient_id`, `value`, `meaning` and `is_known` of each cell of these columns."""
    curation.connection.register("gene_columns", columns)
    return curation.frame(_CELLS)


def by_patient(rows: pd.DataFrame, column: str, patient_ids: pd.Series) -> pd.Series:
    """The text of each patient's first row. Unlike `reindex`, this makes no Python object of each ID."""
    places = pc.index_in(pa.array(patient_ids), pa.array(rows["patient_id"]))
    return pd.Series(pa.array(rows[column].astype("str")).take(places), patient_ids.index, "str")


def found_status(curation: Curation, records: pd.DataFrame, gene: str) -> pd.Series:
    """Each record's status by a file of findings, as the warehouse would give it."""
    for table in ["gene_status", *(_READ_BY_QUERIES if is_query(gene) else [])]:
        curation.ref(table)
    if is_query(gene):
        return query_status(curation.connection, records, gene).astype("str")
    is_mutated = gene_matrix(curation.connection, records, [gene])[gene]
    return is_mutated.map({True: "mutated", False: "wild_type"}).astype("str")


def _key(name: str) -> str:
    return "".join(name.upper().split())
