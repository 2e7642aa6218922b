"""A survival comparison of a cohort's persons: who is in it, who is not, and what it finds."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import duckdb
import numpy as np
import pandas as pd
from scipy.stats import norm

from oncohort.analytics.cohorts import Cohort
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.stats.metrics import Z_95, Estimate
from oncohort.analytics.stats.multiple_tests import q_values
from oncohort.analytics.survival.cautions import curve_cautions, follow_up_cautions, variable_cautions
from oncohort.analytics.survival.clock import Clock, Entry
from oncohort.analytics.survival.curves import KaplanMeier, kaplan_meier
from oncohort.analytics.survival.cutpoint import Cutpoint, best_cutpoint
from oncohort.analytics.survival.follow_up import RiskSets
from oncohort.analytics.survival.significance import ChiSquare, log_rank, pairwise_log_ranks
from oncohort.analytics.text.display import Shown
from oncohort.analytics.text.wording import counted, mid_sentence, plain
from oncohort.analytics.variables.grouping import CutRule, cut_at, in_groups, one_group, printable_cut
from oncohort.analytics.variables.persons import EVERYONE, followed_persons
from oncohort.analytics.variables.reading import Reading
from oncohort.analytics.variables.variable import Variable, as_variable


@dataclass(frozen=True)
class BestCut:
    """The cut that best separates survival, with at least a tenth of the persons on each side."""


@dataclass(frozen=True, eq=False, repr=False)
class SurvivalAnalysis(Shown):
    """The result of `analyze_survival`."""

    endpoint: str
    cohort: Cohort
    #: The short name of the split's variable.
    split_name: str
    #: What the groups differ in; None without a split.
    split: Reading | None
    #: One row of `patient_records` per person on a curve, with `entry`, `months`, `event`, `time_origin`
    #: and `group`. Times count from the landmark, if there is one.
    persons: pd.DataFrame
    #: By group, in order. A group with nobody in it has no curve.
    curves: dict[str, KaplanMeier]
    log_rank: ChiSquare | None
    #: Stratified by study; None for one study, or if the groups do not meet within studies.
    log_rank_by_study: ChiSquare | None
    #: If the cut was searched for. Its p-value is then the one to report.
    cutpoint: Cutpoint | None
    entry: Entry | str | None
    landmark: float | None
    #: By reason, the cohort's patient records that are on no curve. With `persons` they add up to all.
    exclusions: dict[str, int]
    warnings: list[str]
    #: The treatment or event from which times count, if not from the endpoint's own origin.
    start: str | None = None

    @property
    def is_simulated(self) -> bool:
        """Whether anyone on a curve is simulated."""
        return bool(self.persons["is_simulated"].any())

    @property
    def title(self) -> str:
        name = plain(self.endpoint)
        return f"{name} by {mid_sentence(self.split.title)}" if self.split else name

    @property
    def split_method(self) -> str:
        """How the groups were formed, where their names do not say."""
        return self.split.method if self.split else ""

    @property
    def clock_notes(self) -> list[str]:
        """What a figure must say about when persons were at risk."""
        return self.clock.notes(self.persons)

    @property
    def clock(self) -> Clock:
        return Clock(self.endpoint, self.start, self.entry, self.landmark)

    @cached_property
    def median_follow_up(self) -> Estimate:
        """In months, by the reverse Kaplan-Meier method (Schemper and Smith, "
        "1996). NaN stands for not reached."""
        persons = self.persons
        if persons.empty:
            return Estimate(np.nan, np.nan, np.nan)
        return kaplan_meier(persons["months"], ~persons["event"].astype(bool), entry=persons["entry"]).median

    @cached_property
    def pairwise_log_rank(self) -> pd.DataFrame:
        """`group`, `reference`, `n`, `chi_square`, `p_value` and `q_value` of "
        "each pair that can be compared."""
        persons, rows = self.persons, []
        if len(self.curves) > 1:
            names, sizes = list(self.curves), [curve.n_persons for curve in self.curves.values()]
            groups = persons["group"].cat.remove_unused_categories().cat.codes.to_numpy(dtype=np.intp)
            tests = pairwise_log_ranks(
                RiskSets(persons["months"], persons["event"], persons["entry"]), groups
            )
            for (first, second), test in tests.items():
                rows.append(
                    (names[second], names[first], sizes[first] + sizes[second], test.chi_square, test.p)
                )
        table = pd.DataFrame(rows, columns=["group", "reference", "n", "chi_square", "p_value"])
        return table.assign(q_value=q_values(table["p_value"]))

    def steps(self) -> pd.DataFrame:
        """One row per group and time of an event, with the curve, its interval and the counts."""
        steps = {group: curve.steps for group, curve in self.curves.items()}
        return pd.concat(steps, names=["group"]).reset_index(level="group").reset_index(drop=True)

    def summary(self) -> pd.DataFrame:
        """One row per group, with its size, events and median in months. NaN stands for not reached."""
        return pd.DataFrame(
            [(group, curve.n_persons, curve.n_events, *curve.median) for group, curve in self.curves.items()],
            columns=["group", "n_persons", "n_events", "median", "median_lower", "median_upper"],
        )

    def risk_table(self, months: Iterable[float]) -> pd.DataFrame:
        """The number at risk, with a row per group and a column per time."""
        times = list(months)
        at_risk = [curve.at(times)["at_risk"].to_list() for curve in self.curves.values()]
        return pd.DataFrame(at_risk, index=list(self.curves), columns=times)

    def rates(self, months: Iterable[float]) -> pd.DataFrame:
        """One row per group and time, with the number at risk, and survival with its interval."""
        times = list(months)
        if not all(0 <= time < np.inf for time in times):
            raise OncohortError("The time of a rate must be zero or more.")
        rows = [(group, *row) for group, curve in self.curves.items() for row in curve.at(times).to_numpy()]
        return pd.DataFrame(rows, columns=["group", "months", "at_risk", "survival", "lower", "upper"])

    def restricted_means(self, horizon: float) -> pd.DataFrame:
        """One row per group: the mean months up to a time, and the difference from the first group's."""
        means = [curve.restricted_mean(horizon) for curve in self.curves.values()]
        mean, error = np.array(means).reshape(-1, 2).T
        difference, spread = mean - mean[:1], np.hypot(error, error[:1])
        difference[:1] = np.nan
        spread[spread == 0] = np.nan
        return pd.DataFrame(
            {
                "group": list(self.curves),
                "mean": mean,
                "lower": mean - Z_95 * error,
                "upper": mean + Z_95 * error,
                "difference": difference,
                "difference_lower": difference - Z_95 * spread,
                "difference_upper": difference + Z_95 * spread,
                "p": 2 * norm.sf(np.abs(difference / spread)),
            }
        )

    def _heading(self) -> str:
        return f"{self.title}: {counted(len(self.persons), 'person')}"

    def _rows(self) -> pd.DataFrame:
        return self.summary()


def analyze_survival(
    connection: duckdb.DuckDBPyConnection,
    endpoint: str,
    *,
    cohort: Cohort = EVERYONE,
    split: Variable | None = None,
    cut: CutRule | BestCut | None = None,
    start: str | None = None,
    entry: Entry | str | None = None,
    landmark: float | None = None,
    needs: Iterable[Variable] = (),
) -> SurvivalAnalysis:
    """Estimate and compare survival, counting each person once.

    Of a person's records it takes one with the endpoint, then with the split, then the longest follow-up.

    Args:
        connection: From `connect()`.
        endpoint: As in the `survival` table, such as 'OS' or 'PFS'.
        cohort: By default everyone.
        split: A variable such as `ByGene` or `ByField`. By default one curve.
        cut: How to divide a split that is a number. By default at its median.
        start: Starts the clock at the first "treatment", "immunotherapy", "line 2", a drug, or a type of
            event on the timeline, such as "surgery".
        entry: Each person's delayed entry: an attribute, or a name as for `start`, such as "sequencing".
        landmark: A time in months. Only those still event-free after it are kept, and the clock starts there.
        needs: Further variables that a person's record should have, for a Cox model that is to follow.
    """
    split = None if split is None else as_variable(split)
    needs = [split, *needs] if split else needs
    clock = Clock(endpoint, start, entry, landmark)
    persons = clock.at_risk(
        connection, followed_persons(connection, cohort, endpoint, [*clock.moments, *needs])
    )
    grouping, cutpoint = None, None
    if split:
        grouping, cutpoint = _divide(split.read(connection, persons.records), cut, persons.records)
        persons = persons.assign(group=grouping.values).with_value(grouping)
    else:
        persons = persons.assign(group=one_group(persons.records))
    records = persons.records
    curves = {
        str(group): kaplan_meier(members["months"], members["event"], entry=members["entry"])
        for group, members in records[["months", "event", "entry"]].groupby(records["group"], observed=True)
    }

    def test(strata: pd.Series | None) -> ChiSquare | None:
        return log_rank(
            records["months"], records["event"], records["group"], strata=strata, entry=records["entry"]
        )

    is_compared = len(curves) > 1
    return SurvivalAnalysis(
        endpoint=endpoint,
        cohort=cohort,
        split_name=split.describe() if split else "",
        split=grouping,
        persons=records,
        curves=curves,
        log_rank=test(None) if is_compared else None,
        log_rank_by_study=test(records["study_id"])
        if is_compared and records["study_id"].nunique() > 1
        else None,
        cutpoint=cutpoint,
        start=start,
        entry=entry,
        landmark=landmark or None,
        exclusions=persons.exclusions,
        warnings=[
            *follow_up_cautions(connection, cohort, records),
            *clock.cautions(records),
            *curve_cautions(curves),
            *(variable_cautions(grouping, records, landmark) if grouping else ()),
        ],
    )


def _divide(
    reading: Reading, cut: CutRule | BestCut | None, records: pd.DataFrame
) -> tuple[Reading, Cutpoint | None]:
    if not (isinstance(cut, BestCut) and reading.is_number):
        return in_groups(reading, None if isinstance(cut, BestCut) else cut), None
    known, values = records[reading.values.notna()], reading.values.dropna()
    best = (
        best_cutpoint(known["months"], known["event"], values, entry=known["entry"]) if len(known) else None
    )
    if best is None:
        warning = "Too few events or distinct values to search for a cut, so the median is used."
        return in_groups(replace(reading, warnings=(*reading.warnings, warning))), None
    warning = (
        f"This is the best of {best.n_cuts_tried} cuts tried. Only the corrected p-value allows for that: "
        "the gap between the curves, and any hazard ratio, are too optimistic."
    )
    reading = replace(reading, warnings=(*reading.warnings, warning))
    value = printable_cut(np.sort(values.to_numpy()), best.value)
    return cut_at(reading, [value], "Cut where the log-rank statistic is largest."), best
