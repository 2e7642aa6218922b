"""What a warehouse offers an analysis, with the best first choice at the head of each list."""

from collections import Counter

import duckdb

from oncohort.analytics.cohorts import Cohort
from oncohort.analytics.variables.fields import FIELDS

#: The best-known genomic marker of resistance to immunotherapy in lung cancer.
FIRST_GENE = "STK11"


def endpoints(connection: duckdb.DuckDBPyConnection, cohort: Cohort) -> list[str]:
    """The cohort's endpoints, the most often known first."""
    return _column(
        connection,
        f"""
        select endpoint from survival semi join ({cohort.records_sql()}) using (study_id, patient_id)
        group by endpoint order by count(*) desc, endpoint
        """,
    )


def genes(connection: duckdb.DuckDBPyConnection) -> list[str]:
    """Every gene that anyone was profiled for, the most often mutated first."""
    return _column(
        connection,
        f"""
        select gene from gene_frequencies group by gene having sum(n_profiled) > 0
        order by gene = '{FIRST_GENE}' and avg(frequency) > 0.03 desc, sum(n_mutated) desc, gene
        """,
    )


def expressed_genes(connection: duckdb.DuckDBPyConnection) -> list[str]:
    return _column(connection, "select distinct gene from expression order by gene")


def fields(connection: duckdb.DuckDBPyConnection) -> dict[str, str]:
    """The label of each curated field that has values, by column."""
    n_known = connection.execute("select count(columns(*)) from patient_records").df().iloc[0]
    return {column: field.label for column, field in FIELDS.items() if n_known[column]}


def attributes(connection: duckdb.DuckDBPyConnection, *, only_numbers: bool = False) -> dict[str, str]:
    """The label of each attribute that varies, apart from the endpoints' own columns."""
    rows = connection.execute(
        """
        select attribute, coalesce(min(label), attribute) as name
        from clinical_attributes
        where regexp_extract(attribute, '^(.+)_(MONTHS|STATUS)$', 1) not in (select endpoint from survival)
        group by attribute
        having min(value) < max(value) and (not ? or 2 * count(numeric_value) > count(value))
        order by lower(name), attribute
        """,
        [only_numbers],
    ).fetchall()
    uses = Counter(name for _, name in rows)
    return {attribute: name if uses[name] == 1 else f"{name} ({attribute})" for attribute, name in rows}


def models(connection: duckdb.DuckDBPyConnection) -> list[str]:
    """The models that have predictions."""
    return _column(connection, "select distinct model from predictions order by model")


def _column(connection: duckdb.DuckDBPyConnection, query: str) -> list[str]:
    return [name for (name,) in connection.execute(query).fetchall()]
