"""What a warehouse offers to filter on, with the likeliest choice first."""

from collections import Counter

import duckdb

from oncohort.analytics.cohorts.clinical import TREATMENTS
from oncohort.analytics.cohorts.fields import listed_fields
from oncohort.analytics.storage.warehouse import sql_name

MOST_VALUES = 1000


def fields(connection: duckdb.DuckDBPyConnection) -> list[str]:
    """The fields that anyone has a value of, apart from IDs and bounds."""
    names = listed_fields(connection)
    counts = ", ".join(f"count({name})" for name in names)
    (n_known,) = connection.execute(f"select {counts} from patient_records").fetchall()
    return [name for name, n in zip(names, n_known, strict=True) if n]


def field_values(connection: duckdb.DuckDBPyConnection, name: str) -> list[str]:
    return _commonest(connection, f"{sql_name(name)}::text", "patient_records")


def attributes(connection: duckdb.DuckDBPyConnection) -> dict[str, tuple[str, bool]]:
    """Each of the studies' own attributes, with a unique label and whether most of its values are numbers."""
    rows = connection.execute(
        """
        select attribute, coalesce(min(label), attribute) as name, count(numeric_value) > count(*) / 2
        from clinical_attributes
        where value is not null
        group by attribute
        order by lower(name), attribute
        """
    ).fetchall()
    uses = Counter(label for _, label, _ in rows)
    return {
        name: (label if uses[label] == 1 else f"{label} ({name})", is_number)
        for name, label, is_number in rows
    }


def attribute_values(connection: duckdb.DuckDBPyConnection, name: str) -> list[str]:
    return _commonest(connection, "value", "(from clinical_attributes where attribute = ?)", name)


def genes(connection: duckdb.DuckDBPyConnection) -> list[str]:
    """The most often mutated. Any other gene can be filtered on too."""
    query = "select gene from gene_frequencies group by gene order by sum(n_mutated) desc, gene limit ?"
    return [gene for (gene,) in connection.execute(query, [MOST_VALUES]).fetchall()]


def gene_symbol(connection: duckdb.DuckDBPyConnection, typed: str) -> str | None:
    """The current symbol of a gene that was typed in any letter case, or as a study spelled it."""
    for rows in [
        "genes where upper(gene)",
        "mutations where upper(source_gene)",
        "copy_number where upper(gene)",
        "(select unnest([gene_1, gene_2]) as gene from structural_variants) where upper(gene)",
        "expression_features where upper(gene)",
    ]:
        ((symbol,),) = connection.execute(
            f"select min(gene) from {rows} = ?", [typed.strip().upper()]
        ).fetchall()
        if symbol:
            return str(symbol)
    return None


def protein_changes(connection: duckdb.DuckDBPyConnection, gene: str) -> list[str]:
    return _commonest(connection, "protein_change", "(from mutations where gene = ? and is_counted)", gene)


def treatments(connection: duckdb.DuckDBPyConnection) -> list[str]:
    return _commonest(connection, "treatment", f"({TREATMENTS})")


def models(connection: duckdb.DuckDBPyConnection) -> list[str]:
    return _commonest(connection, "model", "predictions")


def has_expression(connection: duckdb.DuckDBPyConnection) -> bool:
    return connection.execute("from expression limit 1").fetchone() is not None


def _commonest(connection: duckdb.DuckDBPyConnection, value: str, rows: str, *parameters: str) -> list[str]:
    query = f"""
        select {value} as choice from {rows} where choice is not null
        group by choice order by count(*) desc, choice limit {MOST_VALUES}
    """
    return [choice for (choice,) in connection.execute(query, parameters).fetchall()]
