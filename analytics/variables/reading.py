"""What a variable gives for a set of records."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa

from oncohort.analytics.errors import OncohortError

OTHERS = "All others"
_KEYS = ["study_id", "patient_id", "person_id", "sample_id"]
_OTHER_COLUMNS = ["panel_id", "is_sequenced", "group"]


@dataclass(frozen=True, eq=False, repr=False)
class Reading:
    title: str
    #: On the records' index: numbers, or categories in the order in which they are shown. Null is unknown.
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
    #: Whether the first level is the reference. Otherwise the first in sorted order is.
    is_ordered: bool = True
    #: A number with so few values that each is a group.
    is_grade: bool = False
    #: Other names of levels, in lower case, such as a field's codes.
    aliases: Mapping[str, str] = field(default_factory=dict)
    #: Shorter names of levels, for where there is little room.
    short_names: Mapping[str, str] = field(default_factory=dict)
    #: The names of values that are known and fit no level, so that a description need not call them unknown.
    ungrouped: pd.Series | None = None
    #: The values as a data frame should hold them, if not as they are shown.
    stored: pd.Series | None = None
    #: Each gives the warnings that depend on which records are in a result.
    cautions: tuple[Callable[[pd.DataFrame], Iterable[str]], ...] = ()

    def __repr__(self) -> str:
        return f"<{self.title}: known for {self.values.count():,} of {len(self.values):,} records>"

    def warnings_about(self, records: pd.DataFrame) -> list[str]:
        """What to say of a result that has these of the records."""
        known = records[self.values.notna().loc[records.index]] if self.cautions else records
        return [*self.warnings, *(warning for caution in self.cautions for warning in caution(known))]

    @property
    def levels(self) -> list[str]:
        return list(self.values.cat.categories)

    def levels_named(self, name: str) -> list[str]:
        """The levels that a user means by a name, in any letter case."""
        exact = [level for level in self.levels if level.casefold() == name.casefold()]
        return exact or [level for alias, level in self.aliases.items() if alias == name.casefold()]

    def starting_with(self, level: str) -> pd.Series:
        return self.values.cat.reorder_categories([level, *(each for each in self.levels if each != level)])

    def as_term(self) -> pd.Series:
        """The values for a model: numbers, or categories with the reference first."""
        if self.is_number or self.is_ordered:
            return self.values
        return self.values.cat.reorder_categories(
            sorted(self.levels, key=lambda level: (level == OTHERS, level.casefold()))
        )

    def as_number(self, purpose: str) -> "Reading":
        """Text in which every level is a number, as a small study's scores can be, counts as numbers."""
        if self.is_number:
            return self
        numbers = pd.to_numeric(self.values.astype(object), errors="coerce").astype(float)
        if numbers.count() < self.values.count():
            raise OncohortError(f"{self.title} is not a number, so it cannot be {purpose}.")
        return replace(self, values=numbers, stored=None, aliases={})

    @property
    def is_number(self) -> bool:
        return not isinstance(self.values.dtype, pd.CategoricalDtype)

    @property
    def reasons(self) -> pd.Series:
        """Why the value is missing, for each record that has none."""
        why = f"{self.title} unknown" if self.why_missing is None else self.why_missing
        return pd.Series(why, index=self.values.index[self.values.isna()], dtype="str")


def fetch(
    connection: duckdb.DuckDBPyConnection,
    query: str,
    parameters: Sequence[object] = (),
    sort_by: Sequence[str] = (),
) -> pd.DataFrame:
    """Run a query through Arrow, which hands text to pandas without making an object of each value.

    Arrow also sorts wide rows faster than DuckDB or pandas does.
    """
    connection.abort()  # Unlike `execute`, this route refuses to start while a `fetchone` is unfinished.
    table = connection.sql(query, params=parameters).to_arrow_table()
    if sort_by:
        table = table.combine_chunks().sort_by([(name, "ascending") for name in sort_by])
    return table.to_pandas()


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
