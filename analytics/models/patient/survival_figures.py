"""The figures of a model of survival on one set of tested patients, as `figures` has them for a yes or no.

`tested` has `months` and `event` in place of `outcome`, and the predicted survival at each calibration time.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from oncohort.analytics.models.patient import figures
from oncohort.analytics.models.patient.baselines import BASELINES
from oncohort.analytics.models.patient.figures import Rows
from oncohort.analytics.models.patient.specs import CALIBRATION_MONTHS, survival_column
from oncohort.analytics.models.patient.subgroups import SUBGROUPS
from oncohort.analytics.stats import metrics
from oncohort.analytics.stats.concordance import Concordance
from oncohort.analytics.stats.metrics import Z_95, Estimate
from oncohort.analytics.survival.curves import kaplan_meier
from oncohort.analytics.survival.follow_up import RiskSets
from oncohort.analytics.survival.posterior import cox_posterior

MIN_EVENTS_TO_MEASURE = 10
#: With fewer still followed, a curve's value at that time is mostly chance.
MIN_AT_RISK = 5
PATIENTS_PER_BIN = 100


def is_measurable(tested: pd.DataFrame) -> bool:
    return bool(tested["event"].sum() >= MIN_EVENTS_TO_MEASURE and tested["months"].nunique() > 1)


def metric_rows(tested: pd.DataFrame) -> Rows:
    found = {
        "concordance": _concordance(tested).estimate,
        "concordance_within_types": _concordance(tested, strata=tested["Cancer type"].cat.codes).estimate,
        "calibration_slope": _calibration_slope(tested),
    }
    for months, observed, expected in _calibration(tested):
        found |= {f"observed_{months}_months": observed, f"expected_{months}_months": expected}
    sizes = _sizes(tested) | {"n_training_patients": round(tested["n_training_patients"].mean())}
    for name, estimate in found.items():
        yield {"metric": name, **estimate._asdict(), **sizes}


def baseline_rows(tested: pd.DataFrame) -> Rows:
    """Each baseline's concordance beside the model's, both on the patients who have its inputs."""
    for name in (name for name in BASELINES if name in tested):
        if is_measurable(measured := tested[tested[name].notna()]):
            theirs, ours = _concordance(measured, name), _concordance(measured)
            row = figures.baseline_row(name, measured, theirs.estimate, ours.estimate, ours.less(theirs))
            yield row | _sizes(measured)


def calibration_rows(tested: pd.DataFrame) -> Rows:
    tested = tested.filter(["months", "event", "probability", *map(survival_column, CALIBRATION_MONTHS)])
    for is_in in figures.similar_predictions(tested["probability"].to_numpy(), PATIENTS_PER_BIN):
        for months, (observed, lower, upper), expected in _calibration(tested[is_in]):
            yield {
                "months": months,
                "expected": expected.value,
                "observed": observed,
                "lower": lower,
                "upper": upper,
                "n_patients": is_in.sum(),
            }


def subgroup_rows(tested: pd.DataFrame) -> Rows:
    for field in (field for field in SUBGROUPS if tested[field].nunique() > 1):
        groups = tested[["months", "event", "probability"]].groupby(tested[field], observed=True)
        for subgroup, members in groups:
            found = _concordance(members).estimate if is_measurable(members) else [np.nan] * 3
            yield {
                "field": field,
                "subgroup": subgroup,
                **dict(zip(["auc", "lower", "upper"], found, strict=True)),
                "expected_rate": members["probability"].mean(),
                **_sizes(members),
            }


def _concordance(
    tested: pd.DataFrame, score: str = "probability", strata: pd.Series | None = None
) -> Concordance:
    return Concordance(tested["months"], tested["event"], tested[score], strata)


def _calibration(tested: pd.DataFrame) -> Iterator[tuple[int, Estimate, Estimate]]:
    """Each time that can be measured, with Kaplan and Meier's survival then, and the mean prediction."""
    curve = kaplan_meier(tested["months"], tested["event"]).at(CALIBRATION_MONTHS)
    for months, row in zip(CALIBRATION_MONTHS, curve.to_dict("records"), strict=True):
        predicted = tested[survival_column(months)]
        if row["at_risk"] >= MIN_AT_RISK and predicted.notna().all():
            yield (
                months,
                Estimate(row["survival"], row["lower"], row["upper"]),
                metrics.expected_rate(predicted),
            )


def _calibration_slope(tested: pd.DataFrame) -> Estimate:
    """Cox's regression on the predicted log hazard. Under 1, predictions are too extreme."""
    if tested["probability"].nunique() == 1:
        return Estimate(np.nan, np.nan, np.nan)
    log_hazard = np.log(-np.log(tested[["probability"]].to_numpy(float).clip(1e-9, 1 - 1e-9)))
    sets = RiskSets(tested["months"], tested["event"])
    (slope,), ((variance,),) = cox_posterior(sets, log_hazard, np.zeros(1), np.full(1, 100.0))
    return Estimate(slope, slope - Z_95 * variance**0.5, slope + Z_95 * variance**0.5)


def _sizes(tested: pd.DataFrame) -> dict[str, int]:
    return {"n_patients": len(tested), "n_events": int(tested["event"].sum())}
