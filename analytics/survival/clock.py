"""When each person is at risk: from a start, an entry or a landmark, if the analysis has one."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import duckdb
import numpy as np
import pandas as pd

from oncohort.analytics.cohorts.checked import Checked
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.survival.moments import DAYS_PER_MONTH, Moment
from oncohort.analytics.text.wording import counted, plain
from oncohort.analytics.variables import ByAttribute
from oncohort.analytics.variables.persons import Persons
from oncohort.analytics.variables.reading import look_up

MONTHS_PER_UNIT = {"months": 1, "days": 12 / 365.25, "weeks": 7 * 12 / 365.25, "years": 12}
#: These end with a death, which is the same event whenever the clock starts.
_OF_DEATH = ("OS", "DSS")
_PLACED = """
    select position, start_day::double as start_day, placed_by
    from persons inner join timeline_endpoints using (study_id, patient_id) where endpoint = $1
"""


@dataclass(frozen=True)
class Entry(Checked):
    """A clinical attribute that gives the time from time 0 until a person came under observation."""

    attribute: str
    unit: str = "months"

    def months(self, connection: duckdb.DuckDBPyConnection, records: pd.DataFrame) -> pd.Series:
        if self.unit not in MONTHS_PER_UNIT:
            raise OncohortError(f"Entry is in {', '.join(MONTHS_PER_UNIT)}, not in '{self.unit}'.")
        found = ByAttribute(self.attribute).recorded(connection, records)
        return found["numeric_value"].astype(float).where(found["bound"].isna()) * MONTHS_PER_UNIT[self.unit]


@dataclass(frozen=True)
class Clock:
    """The arguments are those of `analyze_survival`."""

    endpoint: str
    start: str | None = None
    entry: Entry | str | None = None
    landmark: float | None = None

    def __post_init__(self) -> None:
        if self.landmark and not (self.landmark > 0 and math.isfinite(self.landmark)):
            raise OncohortError(f"A landmark must be a time after 0, not {self.landmark}.")

    @property
    def moments(self) -> list[Moment]:
        """What a person's record must have."""
        return [Moment(name) for name in (self.start, self.entry) if name and not isinstance(name, Entry)]

    def at_risk(self, connection: duckdb.DuckDBPyConnection, persons: Persons) -> Persons:
        """The persons who are ever at risk, with `entry` and `months` counted from the clock's time 0."""
        persons = self._entered(connection, self._placed(connection, persons) if self.moments else persons)
        if self.start:
            persons = self._restarted(connection, persons, Moment(self.start))
        if self.entry or self.start:
            entered, left = persons.records["entry"], persons.records["months"]
            persons = persons.where((entered <= 0) | (entered < left), "Follow-up ended by the time of entry")
        if not self.landmark:
            return persons
        persons = persons.where(
            persons.records["months"] > self.landmark, "Event or censoring by the landmark"
        )
        records = persons.records
        return persons.assign(
            months=records["months"] - self.landmark, entry=np.maximum(records["entry"] - self.landmark, 0)
        )

    def cautions(self, records: pd.DataFrame) -> Iterator[str]:
        if not (self.moments and len(records)):
            return
        name = plain(self.endpoint)
        if assumed := sorted(records.loc[records["placed_by"] == "day_zero", "study_id"].unique()):
            yield f"{name} is taken to count from day 0 of the timeline in {', '.join(assumed)}."
        if self.start and not self.entry and (n_late := int((records["entry"] > 0).sum())):
            yield f"Entry is delayed for {counted(n_late, 'person')} whose follow-up began after the start."
        if (
            self.start
            and self.endpoint not in _OF_DEATH
            and (records["restart_day"] > records["start_day"]).any()
        ):
            yield f"{name} ends at the first event, so those with one by the start are left out."

    def notes(self, records: pd.DataFrame) -> list[str]:
        """What a figure must say about when these persons were at risk."""
        landmark = [f"landmark at month {self.landmark:g}"] if self.landmark else []
        return [*landmark, "delayed entry"] if self.entry or (records["entry"] > 0).any() else landmark

    def methods(self) -> Iterator[str]:
        if self.start:
            yield f"Time counts from {Moment(self.start).describe()}."
            yield "Nobody was at risk before their follow-up began."
        if self.landmark:
            month = f"{self.landmark:g}"
            yield f"Time counts from a landmark at month {month}, among those still at risk after it."
        if isinstance(self.entry, Entry):
            yield f"Persons were at risk only from their delayed entry, as given by {self.entry.attribute}."
        elif self.entry:
            yield f"Persons were at risk only from their delayed entry at {Moment(self.entry).describe()}."

    def _placed(self, connection: duckdb.DuckDBPyConnection, persons: Persons) -> Persons:
        """With the day of the timeline on which the endpoint's own clock starts."""
        for moment in self.moments:
            persons = persons.with_value(moment.read(connection, persons.records))
        days = look_up(connection, persons.records, _PLACED, [self.endpoint])
        reason = f"{plain(self.endpoint)} cannot be placed on the timeline"
        return persons.assign(**days).where(days["start_day"].notna(), reason)

    def _entered(self, connection: duckdb.DuckDBPyConnection, persons: Persons) -> Persons:
        records = persons.records
        if not self.entry:
            return persons.assign(entry=0.0)
        if isinstance(self.entry, Entry):
            months = self.entry.months(connection, records)
        else:
            days = Moment(self.entry).read(connection, records).values
            months = _same_days_tied((days - records["start_day"]) / DAYS_PER_MONTH)
            persons = persons.assign(months=_same_days_tied(records["months"]))
        return persons.assign(entry=months).where(months.notna(), "Time of entry unknown")

    def _restarted(self, connection: duckdb.DuckDBPyConnection, persons: Persons, start: Moment) -> Persons:
        persons = persons.assign(restart_day=start.read(connection, persons.records).values)
        if self.endpoint not in _OF_DEATH:
            # A progression between the two starts would not be on record.
            is_covered = persons.records["restart_day"] >= persons.records["start_day"]
            persons = persons.where(is_covered, f"{plain(self.endpoint)} is recorded only from a later day")
        records = persons.records
        shift = (records["restart_day"] - records["start_day"]) / DAYS_PER_MONTH
        months, entry = (
            _same_days_tied(time - shift) for time in (records["months"], records["entry"].clip(lower=0))
        )
        persons = persons.assign(months=months, entry=entry.clip(lower=0), time_origin=start.describe())
        return persons.where((months > 0) | (shift == 0), "Event or censoring by the start")


def _same_days_tied(months: pd.Series) -> pd.Series:
    """Rounding errors would otherwise set two times of one day apart."""
    return months.round(9)
