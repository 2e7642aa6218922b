"""Reasons to read a survival comparison with care."""

from collections.abc import Iterator

import duckdb
import pandas as pd

from oncohort.analytics.cohorts import Cohort, Field
from oncohort.analytics.cohorts.fields import OUTCOMES
from oncohort.analytics.survival.curves import KaplanMeier
from oncohort.analytics.variables.persons import kinds_among, pooling_cautions
from oncohort.analytics.variables.reading import Reading

MIN_EVENTS = 10
MIN_EARLY_RISK_SET = 5


def curve_cautions(
    curves: dict[str, KaplanMeier],
    split: Reading | None,
    landmark: float | None,
) -> Iterator[str]:
    """One sentence for each thing that is amiss among the persons on the curves."""
    if few := [
        f"{group} has {curve.n_events}" for group, curve in curves.items() if curve.n_events < MIN_EVENTS
    ]:
        yield f"Too few events for a reliable interval or test (under {MIN_EVENTS}): {'; '.join(few)}."
    if unstable := [group for group, curve in curves.items() if _falls_before_most_enter(curve)]:
        yield (
            f"An event came while under {MIN_EARLY_RISK_SET} persons were at risk, which drags the curve "
            f"down: {'; '.join(unstable)}. Set a landmark after it."
        )
    if split:
        yield from variable_cautions(split, landmark)


def follow_up_cautions(
    connection: duckdb.DuckDBPyConnection, cohort: Cohort, records: pd.DataFrame
) -> Iterator[str]:
    if any(isinstance(found, Field) and found.name in OUTCOMES for found in cohort.filters()):
        yield "The cohort is selected on something learned during follow-up, which biases its survival."
    if len(origins := kinds_among(records["time_origin"])) > 1:
        yield f"Time 0 is not the same moment in all these studies: {', '.join(origins)}."
    yield from pooling_cautions(connection, records)


def variable_cautions(reading: Reading, landmark: float | None) -> Iterator[str]:
    yield from reading.warnings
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
