"""Reasons to read a survival comparison with care."""

from collections.abc import Iterator, Mapping
from typing import Any

import duckdb
import pandas as pd

from oncohort.analytics.cohorts import Cohort
from oncohort.analytics.survival.curves import KaplanMeier
from oncohort.analytics.variables.filtered import names_an_outcome
from oncohort.analytics.variables.persons import kinds_among, pooling_cautions
from oncohort.analytics.variables.reading import Reading

MIN_EVENTS = 10
MIN_EARLY_RISK_SET = 5


def curve_cautions(curves: dict[str, KaplanMeier]) -> Iterator[str]:
    """One sentence for each thing that is amiss among the persons on the curves."""
    yield from event_cautions({group: curve.n_events for group, curve in curves.items()})
    if unstable := [group for group, curve in curves.items() if _falls_before_most_enter(curve)]:
        yield (
            f"An event came while under {MIN_EARLY_RISK_SET} persons were at risk, which drags the curve "
            f"down: {'; '.join(unstable)}. Set a landmark after it."
        )


def event_cautions(n_events: Mapping[Any, int]) -> Iterator[str]:
    if few := [f"{group} has {n}" for group, n in n_events.items() if n < MIN_EVENTS]:
        yield f"Too few events for a reliable interval or test (under {MIN_EVENTS}): {'; '.join(few)}."


def follow_up_cautions(
    connection: duckdb.DuckDBPyConnection, cohort: Cohort, records: pd.DataFrame
) -> Iterator[str]:
    if names_an_outcome(cohort.evaluated(connection)):
        yield "The cohort is selected on something learned during follow-up, which biases its survival."
    if len(origins := kinds_among(records["time_origin"])) > 1:
        yield f"Time 0 is not the same moment in all these studies: {', '.join(origins)}."
    yield from pooling_cautions(connection, records)


def variable_cautions(reading: Reading, records: pd.DataFrame, landmark: float | None) -> Iterator[str]:
    yield from reading.warnings_about(records)
    if reading.is_outcome:
        remedy = (
            "Check that it was known by the landmark."
            if landmark
            else "Set a landmark by which it was known."
        )
        yield f"{reading.title} is learned during follow-up, so it favours those who lasted. {remedy}"


def _falls_before_most_enter(curve: KaplanMeier) -> bool:
    small = curve.steps[curve.steps["at_risk"] < MIN_EARLY_RISK_SET]
    return len(small) > 0 and (curve.entry >= small["months"].iloc[0]).mean() > 0.5
