"""Variables of a sample, and a record for each of a person's samples."""

from dataclasses import dataclass

import duckdb
import pandas as pd

from oncohort.analytics.cohorts.records import RECORD_KEY
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.text.wording import plain
from oncohort.analytics.variables.grouping import by_label, by_value
from oncohort.analytics.variables.reading import Reading, look_up, query_about
from oncohort.analytics.variables.variable import Variable

#: The columns of `samples` that serve as variables, though `patient_records` lacks them.
SAMPLE_COLUMNS = ("sample_timing", "sample_class")
_TIMINGS = {
    "pre_treatment": "Before treatment",
    "on_treatment": "On treatment",
    "post_treatment": "After treatment",
}


@dataclass(frozen=True)
class BySample(Variable):
    """When the sample was taken, or the class that the study puts it in."""

    column: str

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.column not in SAMPLE_COLUMNS:
            raise OncohortError(f"A sample has {' and '.join(SAMPLE_COLUMNS)}, not '{self.column}'.")

    def read(self, connection: duckdb.DuckDBPyConnection, records: pd.DataFrame) -> Reading:
        if self.column not in _columns(connection):
            raise OncohortError(f"This release is older than '{self.column}'. Run `oncohort refresh`.")
        query = (
            f"select position, {self.column} as value from persons join samples using (study_id, sample_id)"
        )
        values = look_up(connection, records, query, [])["value"]
        if self.column == "sample_timing":
            return Reading(plain(self.column), by_label(values, _TIMINGS), aliases=_TIMINGS, stored=values)
        return Reading(plain(self.column), by_value(values), is_ordered=False)

    def describe(self) -> str:
        return self.column


def filled_sample_columns(connection: duckdb.DuckDBPyConnection) -> list[str]:
    """Those of `SAMPLE_COLUMNS` that any sample has a value of."""
    present = [name for name in SAMPLE_COLUMNS if name in _columns(connection)]
    return [
        name
        for name in present
        if connection.sql(f"from samples where {name} is not null limit 1").fetchall()
    ]


def with_several_samples(connection: duckdb.DuckDBPyConnection, records: pd.DataFrame) -> pd.DataFrame:
    """A record for each sample of those patients who have several, with that sample's own values."""
    own = [name for name in _columns(connection) if name in records and name not in RECORD_KEY]
    query = f"""
        select position, {", ".join(f"samples.{name}" for name in own)}
        from persons
        semi join (select study_id, patient_id from samples group by all having count(*) > 1)
            using (study_id, patient_id)
        join samples using (study_id, patient_id)
        order by position, samples.sample_id
        """
    samples = query_about(connection, records, query)
    repeated = records.iloc[samples.pop("position").to_numpy()].reset_index(drop=True)
    return repeated.assign(**samples)


def _columns(connection: duckdb.DuckDBPyConnection) -> list[str]:
    return [name for name, *_ in connection.execute("from samples limit 0").description]
