"""Every figure and curve about one set of tested patients.

`tested` has `outcome`, `probability` and `n_training_patients`, and any baselines and subgroups.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from oncohort.analytics.models.patient.baselines import BASELINES
from oncohort.analytics.models.patient.subgroups import SUBGROUPS
from oncohort.analytics.stats import metrics
from oncohort.analytics.stats.metrics import Estimate

Rows = Iterator[dict[str, Any]]

METRICS = {
    "auc": metrics.auc,
    "brier": metrics.brier,
    "calibration_slope": metrics.calibration_slope,
    "observed_rate": lambda outcome, _: metrics.observed_rate(outcome),
    "expected_rate": lambda _, probability: metrics.expected_rate(probability),
    "observed_over_expected": metrics.observed_over_expected,
}
#: With fewer patients in a class, an interval would claim a precision that it does not have.
MIN_PER_CLASS_TO_MEASURE = 5
PATIENTS_PER_BIN, MOST_BINS = 40, 10
MOST_ROC_POINTS = 300
THRESHOLDS = np.arange(1, 41) / 50


def is_measurable(tested: pd.DataFrame) -> bool:
    n_positive = int(tested["outcome"].sum())
    return min(n_positive, len(tested) - n_positive) >= MIN_PER_CLASS_TO_MEASURE


def metric_rows(tested: pd.DataFrame) -> Rows:
    outcome, probability = _arrays(tested)
    sizes = _sizes(outcome) | {"n_training_patients": round(tested["n_training_patients"].mean())}
    for name, measure in METRICS.items():
        yield {"metric": name, **measure(outcome, probability)._asdict(), **sizes}


def baseline_rows(tested: pd.DataFrame) -> Rows:
    """Each baseline's AUC beside the model's, both on the patients who have the baseline's inputs."""
    for name, measured in _with_each_baseline(tested):
        outcome, probability = _arrays(measured)
        areas = metrics.auc(outcome, measured[name]), metrics.auc(outcome, probability)
        difference = metrics.auc_difference(outcome, probability, measured[name])
        yield baseline_row(name, measured, *areas, difference) | _sizes(outcome)


def baseline_row(
    name: str, measured: pd.DataFrame, baseline: Estimate, model: Estimate, difference: Estimate
) -> dict[str, Any]:
    n_assays = measured["tmb_assay"].nunique() if name == "tmb" else 0
    return {
        "baseline": name,
        **dict(zip(["auc", "lower", "upper"], baseline, strict=True)),
        **dict(zip(["model_auc", "model_lower", "model_upper"], model, strict=True)),
        **dict(zip(["difference", "difference_lower", "difference_upper"], difference, strict=True)),
        "warning": f"Pools TMB from {n_assays} assays, whose scales differ." if n_assays > 1 else None,
    }


def similar_predictions(probability: Any, patients_per_bin: int = PATIENTS_PER_BIN) -> Iterator[Any]:
    """Who is in each group of about equal size by predicted probability. Equal predictions stay together."""
    n_bins = np.clip(len(probability) // patients_per_bin, 2, MOST_BINS)
    bins = np.quantile(probability, np.arange(1, n_bins) / n_bins).searchsorted(probability)
    return (bins == each for each in np.unique(bins))


def calibration_rows(tested: pd.DataFrame) -> Rows:
    outcome, probability = _arrays(tested)
    for is_in in similar_predictions(probability):
        observed, lower, upper = metrics.observed_rate(outcome[is_in])
        expected = probability[is_in].mean()
        yield {
            "expected": expected,
            "observed": observed,
            "lower": lower,
            "upper": upper,
            "n_patients": is_in.sum(),
        }


def roc_rows(tested: pd.DataFrame) -> Rows:
    # The curves of other priors would lie on the model's own.
    drawn = tested.drop(columns=["priors", "weak_priors"], errors="ignore")
    for name, measured in [("probability", tested), *_with_each_baseline(drawn)]:
        outcome, score = measured["outcome"].to_numpy(bool), measured[name].to_numpy(float)
        cuts = np.unique(score)[::-1]
        cuts = cuts[np.unique(np.linspace(0, len(cuts) - 1, MOST_ROC_POINTS).round().astype(int))]
        false, true = ([0, *_n_at_least(score[side], cuts) / side.sum()] for side in (~outcome, outcome))
        predictor = "model" if name == "probability" else name
        for point in zip(false, true, strict=True):
            yield {"predictor": predictor, "false_positive_rate": point[0], "true_positive_rate": point[1]}


def decision_rows(tested: pd.DataFrame) -> Rows:
    """Net benefit: true positives, less false ones weighted by the threshold's odds, per patient."""
    outcome, probability = _arrays(tested)
    odds, rate = THRESHOLDS / (1 - THRESHOLDS), outcome.mean()
    true, false = (_n_at_least(probability[side], THRESHOLDS) / len(side) for side in (outcome, ~outcome))
    for threshold, model, everyone in zip(
        THRESHOLDS, true - odds * false, rate - odds * (1 - rate), strict=True
    ):
        yield {"threshold": threshold, "net_benefit": model, "net_benefit_of_all": everyone}


def subgroup_rows(tested: pd.DataFrame) -> Rows:
    """A group that is too small for an AUC still shows its size and rates."""
    for field in (field for field in SUBGROUPS if tested[field].nunique() > 1):
        for subgroup, members in tested[["outcome", "probability"]].groupby(tested[field], observed=True):
            outcome, probability = _arrays(members)
            area = metrics.auc(outcome, probability) if is_measurable(members) else [np.nan] * 3
            yield {
                "field": field,
                "subgroup": subgroup,
                **dict(zip(["auc", "lower", "upper"], area, strict=True)),
                "expected_rate": probability.mean(),
                **_sizes(outcome),
            }


def _with_each_baseline(tested: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    for name in (name for name in BASELINES if name in tested):
        measured = tested.loc[tested[name].notna(), ["outcome", "probability", "tmb_assay", name]]
        if is_measurable(measured):
            yield name, measured


def _n_at_least(scores: Any, cuts: Any) -> Any:
    return len(scores) - np.sort(scores).searchsorted(cuts)


def _arrays(tested: pd.DataFrame) -> tuple[Any, Any]:
    return tested["outcome"].to_numpy(bool), tested["probability"].to_numpy(float)


def _sizes(outcome: Any) -> dict[str, int]:
    return {"n_patients": len(outcome), "n_positive": int(outcome.sum())}
