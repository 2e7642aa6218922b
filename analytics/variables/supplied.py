"""Values that an analyst worked out, as a variable."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import duckdb
import numpy as np
import pandas as pd

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.text.wording import counted, some_of
from oncohort.analytics.variables.grouping import by_label, by_value, yes_or_no
from oncohort.analytics.variables.reading import Reading, fetch
from oncohort.analytics.variables.variable import Variable, as_variable

Key = Literal["any", "person_id", "patient_id", "sample_id"]
#: SQL for the IDs of a row of `patient_records`, in the order in which they are tried.
_IDS = {
    "person_id": ["person_id"],
    "patient_id": ["study_id || ':' || patient_id", "patient_id"],
    "sample_id": ["study_id || ':' || sample_id", "sample_id"],
}
_HOW = "Index the Series by person_id, patient_id or sample_id, with study_id before it if studies share IDs."


@dataclass(frozen=True, repr=False)
class Supplied(Variable):
    """A pandas Series, kept by value so that it can be saved. Whoever is not in it is unknown."""

    name: str
    ids: tuple[str, ...]
    values: tuple[object, ...]
    key: Key = "any"
    #: The order of its levels, if it has one.
    levels: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if not len(set(self.ids)) == len(self.ids) == len(self.values):
            raise OncohortError(f"'{self.name}' needs one value for each ID, and no ID twice. {_HOW}")

    def __repr__(self) -> str:
        return f"<{self.name}: {counted(len(self.ids), 'supplied value')}>"

    def describe(self) -> str:
        return self.name

    def without_ids(self, is_erased: Callable[[str], bool]) -> "Supplied":
        kept = {name: value for name, value in zip(self.ids, self.values, strict=True) if not is_erased(name)}
        return replace(self, ids=tuple(kept), values=tuple(kept.values()))

    def read(self, connection: duckdb.DuckDBPyConnection, records: pd.DataFrame) -> Reading:
        found = self._matches(connection)
        unmatched = sorted(set(self.ids).difference(found["id"]))
        if unmatched and found.empty:
            raise OncohortError(f"No ID of '{self.name}' is known: {some_of(unmatched)}. {_HOW}")
        key = ["study_id", "patient_id"]
        ids = records[key].merge(found.drop_duplicates(key), how="left", on=key)["id"]
        given = pd.Series(self.values, index=self.ids)
        values = given.reindex(ids).set_axis(records.index)
        warning = f"{counted(len(unmatched), 'ID')} of {self.name} matched nobody: {some_of(unmatched)}."
        warnings = (warning,) if unmatched else ()
        if pd.api.types.is_bool_dtype(given):
            return yes_or_no(self.name, values, warnings=warnings)
        if pd.api.types.is_numeric_dtype(given):
            return Reading(self.name, values.astype(float), warnings=warnings)
        levels = (
            by_label(values, {level: level for level in self.levels}) if self.levels else by_value(values)
        )
        return Reading(self.name, levels, warnings=warnings, is_ordered=bool(self.levels))

    def _matches(self, connection: duckdb.DuckDBPyConnection) -> pd.DataFrame:
        """The records that each ID names. An ID that is a person's is not taken for another's patient ID."""
        names = [sql for key, forms in _IDS.items() if self.key in (key, "any") for sql in forms]
        known = " union all ".join(
            f"select study_id, patient_id, person_id, {sql} as id, {rank} as rank from patient_records"
            for rank, sql in enumerate(names)
        )
        query = f"""
            from ({known}) semi join (select unnest(string_split(?, chr(31))) as id) using (id)
            qualify rank = min(rank) over (partition by id)
            order by rank, id
            """
        found = fetch(connection, query, ["\x1f".join(self.ids)])
        persons = found.drop_duplicates(["id", "person_id"])
        if len(shared := persons["id"][persons["id"].duplicated()].unique()):
            raise OncohortError(f"Different persons have the IDs {some_of(shared)} of '{self.name}'. {_HOW}")
        return found


@as_variable.register
def _series_as_variable(series: pd.Series) -> Variable:
    name, index = "Supplied values" if series.name is None else str(series.name), series.index
    if index.nlevels > 2 or (index.names == [None] and pd.api.types.is_numeric_dtype(index)):
        raise OncohortError(f"The index of '{name}' does not say whose values these are. {_HOW}")
    known = series.dropna().infer_objects()
    levels: list[str] = []
    if isinstance(known.dtype, pd.CategoricalDtype):
        levels, known = [str(level) for level in known.cat.categories], known.astype(object).map(str)
    elif not pd.api.types.is_numeric_dtype(known):
        known = known.astype(str)
    elif not np.isfinite(known.to_numpy(dtype=float)).all():
        raise OncohortError(f"'{name}' has infinite values. Make them NaN, which is unknown.")
    ids = [":".join(map(str, label)) if index.nlevels > 1 else str(label) for label in known.index]
    key = index.names[-1] if index.names[-1] in _IDS else "any"
    return Supplied(name, tuple(ids), tuple(known.tolist()), key, tuple(levels))  # type: ignore[arg-type]
