"""Each person's lines of treatment and outcomes on one clock, for a swimmer plot."""

from dataclasses import dataclass

import duckdb
import numpy as np
import pandas as pd

from oncohort.analytics.cohorts import Cohort
from oncohort.analytics.survival.moments import DAYS_PER_MONTH, FIRST_TREATMENT, Moment
from oncohort.analytics.text.wording import mid_sentence, sentence
from oncohort.analytics.variables.grouping import CutRule, in_groups, one_group
from oncohort.analytics.variables.persons import EVERYONE, cohort_persons, pooling_cautions
from oncohort.analytics.variables.reading import Reading, query_about
from oncohort.analytics.variables.variable import Variable

_LINES = """
    select position, line, agents, start_day::double as start_day, last_day::double as last_day,
        is_ongoing, stop_day is not null as has_stop
    from persons inner join treatments using (study_id, patient_id)
    where start_day is not null order by position, start_day, line
"""
_OUTCOMES = """
    with ends as (from persons inner join timeline_endpoints using (study_id, patient_id))
    select position, end_day::double as day,
        if(endpoint = 'OS', if(event, 'Death', 'Last known alive'), 'Progression') as outcome
    from ends as own
    where endpoint = 'OS' or endpoint = 'PFS' and event and exists (
        -- An event of PFS on the day of death may be only the death.
        from ends
        where position = own.position and endpoint = 'OS' and (end_day > own.end_day + 1 or not event)
    )
    union all
    select position, end_day, if(event, 'Progression or death', 'Last known alive') from ends as own
    where endpoint = 'PFS' and not exists (from ends where position = own.position and endpoint = 'OS')
    order by all
"""


@dataclass(frozen=True, eq=False)
class Courses:
    """The result of `treatment_courses`. `position` in each table is a row of `persons`."""

    start: Moment
    split: Reading | None
    #: Rows of `patient_records`, with `group` and the `months` up to the last that is known of them.
    persons: pd.DataFrame
    #: `line`, `agents`, `start_months`, `stop_months`, `is_ongoing` and `has_stop`.
    lines: pd.DataFrame
    #: `outcome` and `months`.
    outcomes: pd.DataFrame
    exclusions: dict[str, int]
    warnings: list[str]

    @property
    def title(self) -> str:
        return "Treatments and outcomes" + (f" by {mid_sentence(self.split.title)}" if self.split else "")

    @property
    def is_simulated(self) -> bool:
        return bool(self.persons["is_simulated"].any())

    def table(self) -> pd.DataFrame:
        """One row per line or outcome."""
        outcomes = self.outcomes.rename(columns={"outcome": "event", "months": "start_months"})
        rows = pd.concat([self.lines.assign(event="Treatment"), outcomes]).sort_values(
            ["position", "start_months"], kind="stable"
        )
        who = self.persons[["study_id", "patient_id", *(["group"] if self.split else [])]]
        columns = [*who, "event", "line", "agents", "start_months", "stop_months", "is_ongoing"]
        rows["stop_months"] = rows["stop_months"].where(rows["has_stop"].isin([True]))
        return rows.join(who, on="position")[columns].reset_index(drop=True)

    def regimens(self, most: int = 10) -> pd.DataFrame:
        """The commonest regimens, with how many persons had each."""
        sizes = self.lines.groupby("agents")["position"].nunique().sort_values(ascending=False, kind="stable")
        return pd.DataFrame({"Regimen": sizes.index.map(sentence), "Persons": sizes.to_numpy()}).head(most)

    def spread(self, most: int) -> pd.DataFrame:
        """The persons by group, the longest followed first. Of more than `most`, those at even steps."""
        ranked = self.persons.sort_values(["group", "months"], ascending=[True, False], kind="stable")
        return ranked.iloc[np.linspace(0, len(ranked) - 1, min(most, len(ranked))).round().astype(int)]


def treatment_courses(
    connection: duckdb.DuckDBPyConnection,
    *,
    cohort: Cohort = EVERYONE,
    start: str | None = None,
    split: Variable | None = None,
    cut: CutRule | None = None,
) -> Courses:
    """What happened to each person from `start` on, by default from their first treatment."""
    origin = Moment(start or FIRST_TREATMENT)
    persons = cohort_persons(connection, cohort, [origin, *([split] if split else [])])
    days = origin.read(connection, persons.records)
    persons = persons.assign(origin_day=days.values).with_value(days)
    groups = (
        in_groups(split.read(connection, persons.records), cut) if split and len(persons.records) else None
    )
    persons = persons.assign(group=groups.values if groups else one_group(persons.records))
    persons = persons.with_value(groups) if groups else persons
    records = persons.records.reset_index(drop=True)

    def months(rows: pd.DataFrame, day: str) -> pd.Series:
        return (rows[day] - rows["position"].map(records["origin_day"])) / DAYS_PER_MONTH

    lines, outcomes = (query_about(connection, records, query) for query in (_LINES, _OUTCOMES))
    lines = lines.assign(start_months=months(lines, "start_day"), stop_months=months(lines, "last_day"))
    lines = lines[(lines["start_months"] >= 0) | (lines["stop_months"] > 0)].astype({"line": "Int64"})
    outcomes = outcomes.assign(months=months(outcomes, "day")).query("months >= 0")
    ends = pd.concat([lines.set_index("position")["stop_months"], outcomes.set_index("position")["months"]])
    warnings = [
        *(groups.warnings_about(persons.records) if groups else ()),
        *pooling_cautions(connection, records),
    ]
    if n_without := len(records) - outcomes["position"].nunique():
        warnings.append(
            f"No outcome is known on this clock for {n_without:,} of the {len(records):,} persons."
        )
    return Courses(
        start=origin,
        split=groups,
        persons=records.assign(months=ends.groupby(level=0).max().reindex(records.index, fill_value=0.0)),
        lines=lines.drop(columns=["start_day", "last_day"]),
        outcomes=outcomes.drop(columns="day"),
        exclusions=persons.exclusions,
        warnings=warnings,
    )
