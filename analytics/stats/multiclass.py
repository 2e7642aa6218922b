"""The AUC of two or more classes, also for samples that come in groups, such as a patient's two tissues."""

import numpy as np
from numpy.typing import NDArray

from oncohort.analytics.stats import Floats
from oncohort.analytics.stats.metrics import placements, wilson_interval


def multiclass_auc(labels: NDArray[np.intp], scores: Floats) -> float:
    """Each class against the rest, averaged; NaN if a class is absent. `scores` has a column per class."""
    if len(np.unique(labels)) < scores.shape[1]:
        return np.nan
    return _auc_and_influence(labels, scores)[0]


def grouped_auc(
    labels: NDArray[np.intp], scores: Floats, groups: NDArray[np.intp]
) -> tuple[float, float, float]:
    """The mean of the repeats' AUCs, and its 95% interval. `scores` is repeats by samples by classes.

    The variance is DeLong's, summed within groups (Obuchowski, Biometrics 53, 1997). The interval is
    Wilson's for the number of samples that has that variance, so it does not vanish at an AUC of 1.
    """
    aucs, influences = zip(*(_auc_and_influence(labels, repeat) for repeat in scores), strict=True)
    auc, by_group = float(np.mean(aucs)), np.bincount(groups, np.mean(influences, axis=0))
    variance = len(by_group) * by_group.var(ddof=1)
    # Each patient counts at most once in each class.
    per_class = np.bincount(np.unique(np.column_stack([groups, labels]), axis=0)[:, 1])
    n = per_class.sum() if variance > 0 else 2 * per_class.min()
    lower, upper = wilson_interval(auc, min(n, auc * (1 - auc) / variance) if variance > 0 else n)
    return auc, float(lower), float(upper)


def _auc_and_influence(labels: NDArray[np.intp], scores: Floats) -> tuple[float, Floats]:
    """The mean AUC of each class against the rest, and what each sample adds to its error."""
    # Of two classes, each has the same AUC against the other.
    classes = [1] if scores.shape[1] == 2 else range(scores.shape[1])
    auc, influence = 0.0, np.zeros(len(labels))
    for label in classes:
        is_in = labels == label
        of_class, of_rest = placements(is_in, scores[:, label].round(12))
        influence[is_in] += (of_class - of_class.mean()) / len(of_class)
        influence[~is_in] += (1 - of_rest - of_class.mean()) / len(of_rest)
        auc += of_class.mean()
    return float(auc / len(classes)), influence / len(classes)
