"""When each person is at risk: from their entry or a landmark, if the analysis has one."""

import math
from dataclasses import dataclass

import duckdb
import numpy as np
import pandas as pd

from oncohort.analytics.cohorts.checked import Checked
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.variables import ByAttribute
from oncohort.analytics.variables.persons import Persons

MONTHS_PER_UNIT = {"months": 1, "days": 12 / 365.25, "weeks": 7 * 12 / 365.25, "years": 12}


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


def at_risk(
    connection: duckdb.DuckDBPyConnection, persons: Persons, entry: Entry | None, landmark: float | None
) -> Persons:
    """The persons who are ever at risk, with their `entry`. With a landmark, times count from it."""
    if landmark and not (landmark > 0 and math.isfinite(landmark)):
        raise OncohortError(f"A landmark must be a time after 0, not {landmark}.")
    persons = persons.assign(entry=entry.months(connection, persons.records) if entry else 0.0)
    if entry:
        persons = persons.where(persons.records["entry"].notna(), "Time of entry unknown")
        entered, left = persons.records["entry"], persons.records["months"]
        persons = persons.where((entered <= 0) | (entered < left), "Follow-up ended by the time of entry")
    if not landmark:
        return persons
    persons = persons.where(persons.records["months"] > landmark, "Event or censoring by the landmark")
    records = persons.records
    return persons.assign(
        months=records["months"] - landmark, entry=np.maximum(records["entry"] - landmark, 0)
    )
