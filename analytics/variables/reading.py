"""What a variable gives for a set of records. A new variable is a class with the method of `Variable`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa

_KEYS = ["study_id", "patient_id", "person_id", "sample_id"]
_OTHER_COLUMNS = ["panel_id", "is_sequenced", "group"]


@dataclass(frozen=True, eq=False)
class Reading:
    title: str
    #: On the records' index: numbers, or ordered categories with the reference first. Null is unknown.
    values: pd.Series
    unit: str = ""
    #: Such as '>', where a number is only a bound.
    bounds: pd.Series | None = None
    #: Why a value is missing, if there is more to say than that it is unknown. One reason, or one per record.
    why_missing: str | pd.Series | None = None
    #: What the values mean, where their names do not say.
    method: str = ""
    warnings: tuple[str, ...] = ()
    #: Whether it becomes known only during follow-up, as a response does.
    is_outcome: bool = False
    #: The genes that it is made of, which it would be circular to test against it.
    genes: tuple[str, ...] = ()
    #: For each combination of groups that shares persons, how many are in exactly that combination.
    overlaps: Mapping[tuple[str, ...], int] = field(default_factory=dict)

    @property
    def is_number(self) -> bool:
        return not isinstance(self.values.dtype, pd.CategoricalDtype)

    @property
    def reasons(self) -> pd.Series:
        """Why the value is missing, for each record that has none."""
        why = f"{self.title} unknown" if self.why_missing is None else self.why_missing
        return pd.Series(why, index=self.values.index[self.values.isna()], dtype="str")


class Variable(Protocol):
    def read(self, connection: duckdb.DuckDBPyConnection, records: pd.DataFrame) -> Reading:
        """Its values for rows of `patient_records`."""


def fetch(
    connection: duckdb.DuckDBPyConnection, query: str, parameters: Sequence[object] = ()
) -> pd.DataFrame:
    """Run a query through Arrow, which hands text to pandas without making an object of each value."""
    connection.abort()  # Unlike `execute`, this route refuses to start while a `fetchone` is unfinished.
    return connection.sql(query, params=parameters).to_arrow_table().to_pandas()


def query_about(
    connection: duckdb.DuckDBPyConnection,
    records: pd.DataFrame,
    query: str,
    parameters: Sequence[object] = (),
) -> pd.DataFrame:
    """Run a query in which `persons` is the records: their keys and other columns, and `position` from 0."""
    columns = records.filter([*_KEYS, *_OTHER_COLUMNS]).astype(dict.fromkeys(_KEYS, "str"))
    table = pa.Table.from_pandas(columns.assign(position=np.arange(len(records))), preserve_index=False)
    connection.abort()
    connection.register("persons", table)
    try:
        return fetch(connection, query, parameters)
    finally:
        connection.unregister("persons")


def look_up(
    connection: duckdb.DuckDBPyConnection, records: pd.DataFrame, query: str, parameters: Sequence[object]
) -> pd.DataFrame:
    """The rows of a query that gives each `position` at most once, on the records' index."""
    found = query_about(connection, records, query, parameters).set_index("position")
    return found.reindex(np.arange(len(records))).set_axis(records.index)
