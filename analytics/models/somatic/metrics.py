"""The paper's measures of a classifier, with intervals from resampling patients."""

import numpy as np
import pandas as pd

from oncohort.analytics.stats.metrics import share_below

METRICS = (
    "auc",
    "average_precision",
    "mcc",
    "sensitivity",
    "specificity",
    "precision",
    "balanced_accuracy",
    "f1",
    "npv",
)
#: As in the paper, curves are taken at this many quantiles of the score.
_QUANTILES = 500
_RESAMPLES = 200
_FEWEST_TO_RESAMPLE = 5


def measure(
    patients: np.ndarray, is_somatic: np.ndarray, score: np.ndarray, call: np.ndarray
) -> pd.DataFrame:
    """One row per metric: `value`, and a 95% interval where there are enough patients."""
    patient, names = pd.factorize(patients)
    n = len(names)
    edges, level = _levels(score)
    weights = np.ones((1, n))
    if n >= _FEWEST_TO_RESAMPLE:
        weights = np.vstack([weights, np.random.default_rng(0).multinomial(n, [1 / n] * n, _RESAMPLES)])

    def tally(rows: np.ndarray, bins: np.ndarray, width: int) -> np.ndarray:
        return weights @ np.bincount(patient[rows] * width + bins[rows], minlength=n * width).reshape(
            n, width
        )

    somatic, germline = (tally(rows, level, len(edges)) for rows in (is_somatic, ~is_somatic))
    (fn, tp), (tn, fp) = (tally(rows, call.astype(int), 2).T for rows in (is_somatic, ~is_somatic))
    hits, false_alarms = somatic.cumsum(axis=1), germline.cumsum(axis=1)
    with np.errstate(invalid="ignore"):
        sensitivity, specificity = tp / (tp + fn), tn / (tn + fp)
        values = np.stack(
            [
                (germline * share_below(somatic)).sum(axis=1) / (tn + fp),
                (somatic * hits / np.maximum(hits + false_alarms, 1)).sum(axis=1) / (tp + fn),
                (tp * tn - fp * fn) / np.sqrt((tp + fn) * (tn + fp) * np.maximum((tp + fp) * (tn + fn), 1)),
                sensitivity,
                specificity,
                tp / (tp + fp),
                (sensitivity + specificity) / 2,
                2 * tp / (2 * tp + fp + fn),
                tn / (tn + fn),
            ]
        )
    bounds = pd.DataFrame(values[:, 1:].T).quantile([0.025, 0.975]).to_numpy(dtype=float)
    return pd.DataFrame({"metric": METRICS, "value": values[:, 0], "lower": bounds[0], "upper": bounds[1]})


def curve(is_somatic: np.ndarray, score: np.ndarray) -> pd.DataFrame:
    """The points of the ROC and precision-recall curves, from the highest threshold down."""
    edges, level = _levels(score)
    hits, called = np.bincount(level, is_somatic).cumsum(), np.bincount(level).cumsum()
    return pd.DataFrame(
        {
            "threshold": edges[::-1],
            "sensitivity": hits / is_somatic.sum(),
            "specificity": 1 - (called - hits) / (~is_somatic).sum(),
            "precision": hits / called,
        }
    )


def _levels(score: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The thresholds in rising order, and each score's level, counted from the highest down."""
    edges = np.unique(np.quantile(score, np.linspace(0, 1, _QUANTILES), method="lower"))
    return edges, len(edges) - np.searchsorted(edges, score, side="right")
