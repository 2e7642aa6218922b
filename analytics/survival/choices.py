"""What a warehouse offers a survival analysis, with the best first choice at the head of each list."""

import duckdb

from oncohort.analytics.survival.cautions import MIN_EVENTS
from oncohort.analytics.survival.fields import FIELDS

#: The best-known genomic marker of resistance to immunotherapy in lung cancer.
FIRST_GENE = "STK11"

_IN_STUDIES = "study_id in (select unnest($studies::varchar[]))"


def comparable_studies(connection: duckdb.DuckDBPyConnection) -> list[str]:
    """The largest set of studies with survival that agree in cancer type and treatment; real ones first."""
    best = connection.execute(
        """
        with followed as (
            select
                study_id, is_simulated, is_immunotherapy, mode(cancer_type) as cancer_type, count(*) as n
            from patient_records
            semi join survival using (study_id, patient_id)
            group by all
        )
        select list(distinct study_id order by study_id) as studies
        from followed
        group by is_simulated, is_immunotherapy, cancer_type
        order by is_simulated, is_immunotherapy desc, sum(n) desc, studies
        """
    ).fetchone()
    return best[0] if best else []


def endpoints(connection: duckdb.DuckDBPyConnection, studies: list[str]) -> list[str]:
    """The studies' endpoints, the most often known first."""
    query = f"select endpoint from survival where {_IN_STUDIES} group by all order by count(*) desc, endpoint"
    return [endpoint for (endpoint,) in connection.execute(query, {"studies": studies}).fetchall()]


def genes(connection: duckdb.DuckDBPyConnection, studies: list[str]) -> list[str]:
    """Every gene of the warehouse, the most often mutated in these studies first."""
    rows = connection.execute(
        f"""
        select gene, coalesce(sum(n_mutated) filter ({_IN_STUDIES}), 0) as n
        from gene_frequencies
        group by gene
        order by gene = $first and n >= $enough desc, n desc, gene
        """,
        {"studies": studies, "first": FIRST_GENE, "enough": MIN_EVENTS},
    ).fetchall()
    return [gene for gene, _ in rows]


def fields(connection: duckdb.DuckDBPyConnection, studies: list[str]) -> dict[str, str]:
    """The label of each curated field that the studies have values of, by column."""
    query = f"select count(columns(*)) from patient_records where {_IN_STUDIES}"
    n_known = connection.execute(query, {"studies": studies}).df().iloc[0]
    return {column: field.label for column, field in FIELDS.items() if n_known[column]}


def attributes(connection: duckdb.DuckDBPyConnection, studies: list[str]) -> dict[str, str]:
    """The label of each attribute that varies in the studies, apart from the endpoints' own columns."""
    rows = connection.execute(
        f"""
        select attribute, coalesce(min(label), attribute) as name
        from clinical_attributes
        where {_IN_STUDIES}
            and regexp_extract(attribute, '^(.+)_(MONTHS|STATUS)$', 1) not in (select endpoint from survival)
        group by attribute
        having count(distinct value) > 1
        order by lower(name), attribute
        """,
        {"studies": studies},
    ).fetchall()
    names = [name for _, name in rows]
    return {
        attribute: name if names.count(name) == 1 else f"{name} ({attribute})" for attribute, name in rows
    }


def models(connection: duckdb.DuckDBPyConnection) -> list[str]:
    """The models that have predictions."""
    query = "select model from model_versions where is_current order by model"
    return [model for (model,) in connection.execute(query).fetchall()]
