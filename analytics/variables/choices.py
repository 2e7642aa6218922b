"""What a warehouse offers an analysis, with the best first choice at the head of each list."""

import duckdb
import pandas as pd

from oncohort.analytics.cohorts import Cohort
from oncohort.analytics.cohorts import choices as filter_choices
from oncohort.analytics.cohorts.fields import column_of
from oncohort.analytics.variables.fields import FIELDS
from oncohort.analytics.variables.grouping import in_groups
from oncohort.analytics.variables.persons import cohort_persons
from oncohort.analytics.variables.reading import Reading
from oncohort.analytics.variables.variable import Variable

#: The best-known genomic marker of resistance to immunotherapy in lung cancer.
FIRST_GENE = "STK11"


def endpoints(connection: duckdb.DuckDBPyConnection, cohort: Cohort) -> list[str]:
    """The cohort's endpoints, the most often known first."""
    return _column(
        connection,
        f"""
        select endpoint from survival
        semi join ({cohort.evaluated(connection).records_sql()}) using (study_id, patient_id)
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


def attributes(connection: duckdb.DuckDBPyConnection) -> dict[str, tuple[str, bool]]:
    """The attributes that a cohort can filter on, apart from the endpoints' own columns."""
    query = "select distinct unnest([endpoint || '_MONTHS', endpoint || '_STATUS']) from survival"
    own = _column(connection, query)
    return {name: kind for name, kind in filter_choices.attributes(connection).items() if name not in own}


def fields(connection: duckdb.DuckDBPyConnection) -> dict[str, str]:
    """The label of each curated field that has values, by column."""
    known = filter_choices.fields(connection)
    columns = [*(column for column in FIELDS if column in known), *known]
    return {column: (FIELDS.get(column) or column_of(column)).label for column in columns}


def levels(connection: duckdb.DuckDBPyConnection, cohort: Cohort, variable: Variable) -> list[str] | None:
    """Those that someone in the cohort has, with the reference first. None for a number."""
    reading = _read(connection, cohort, variable)
    return None if reading.is_number else _present(reading.as_term())


def groups(
    connection: duckdb.DuckDBPyConnection, cohort: Cohort, variable: Variable, *needs: Variable
) -> list[str]:
    """Those that a variable splits the cohort into, in an analysis that prefers records with `needs`."""
    return _present(in_groups(_read(connection, cohort, variable, *needs)).values)


def _read(
    connection: duckdb.DuckDBPyConnection, cohort: Cohort, variable: Variable, *needs: Variable
) -> Reading:
    return variable.read(connection, cohort_persons(connection, cohort, [variable, *needs]).records)


def _present(values: pd.Series) -> list[str]:
    return list(values.cat.remove_unused_categories().cat.categories)


def _column(connection: duckdb.DuckDBPyConnection, query: str) -> list[str]:
    return [name for (name,) in connection.execute(query).fetchall()]
