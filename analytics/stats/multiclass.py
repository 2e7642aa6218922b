"""The AUC of two or more classes, also for samples that come in groups, such as a patient's two tissues."""

import numpy as np
from numpy.typing import NDArray

from oncohort.analytics.stats import Floats
from oncohort.analytics.stats.metrics import placements, wilson_interval


def multiclass_auc(labels: NDArray[np.intp], scores: Floats, folds: NDArray[np.intp] | None = None) -> float:
    """Each class against the rest, averaged; NaN if a class is absent. `scores` has a column per class.

    With `folds`, it is the mean of the folds' own AUCs. Different models scored them, and pooling would
    order the samples that one model ties by chance differences between the models.
    """
    if len(np.unique(labels)) < scores.shape[1]:
        return np.nan
    return _auc_and_influence(labels, scores, np.zeros_like(labels) if folds is None else folds)[0]


def grouped_auc(
    labels: NDArray[np.intp], scores: Floats, groups: NDArray[np.intp], folds: NDArray[np.intp] | None = None
) -> tuple[float, float, float]:
    """The mean of the repeats' AUCs, and its 95% interval.

    `scores` is repeats by samples by classes, and `folds` repeats by samples.
    The variance is DeLong's, summed within groups (Obuchowski, Biometrics 53, 1997). The interval is
    Wilson's for the number of samples that has that variance, so it does not vanish at an AUC of 1.
    """
    repeats = zip(scores, np.zeros(scores.shape[:2], np.intp) if folds is None else folds, strict=True)
    aucs, influences = zip(*(_auc_and_influence(labels, *repeat) for repeat in repeats), strict=True)
    auc, by_group = float(np.mean(aucs)), np.bincount(groups, np.mean(influences, axis=0))
    variance = len(by_group) * by_group.var(ddof=1)
    # Each patient counts at most once in each class.
    per_class = np.bincount(np.unique(np.column_stack([groups, labels]), axis=0)[:, 1])
    n = per_class.sum() if variance > 0 else 2 * per_class.min()
    lower, upper = wilson_interval(auc, min(n, auc * (1 - auc) / variance) if variance > 0 else n)
    return auc, float(lower), float(upper)


def _auc_and_influence(
    labels: NDArray[np.intp], scores: Floats, folds: NDArray[np.intp]
) -> tuple[float, Floats]:
    """The mean AUC of each class against the rest, and what each sample adds to its error."""
    # Of two classes, each has the same AUC against the other.
    classes = [1] if scores.shape[1] == 2 else range(scores.shape[1])
    aucs, influences = zip(
        *(_within_folds(labels == label, scores[:, label].round(12), folds) for label in classes), strict=True
    )
    return float(np.mean(aucs)), np.mean(influences, axis=0)


def _within_folds(is_in: NDArray[np.bool_], score: Floats, folds: NDArray[np.intp]) -> tuple[float, Floats]:
    """One class against the rest, over the folds that have both."""
    usable = np.intersect1d(folds[is_in], folds[~is_in])
    share_right, weight = np.zeros(len(score)), np.zeros(len(score))
    for fold in usable:
        is_here = folds == fold
        of_class, of_rest = placements(is_in[is_here], score[is_here])
        for rows, shares in [(is_here & is_in, of_class), (is_here & ~is_in, 1 - of_rest)]:
            share_right[rows], weight[rows] = shares, 1 / (len(shares) * len(usable))
    auc = float(np.average(share_right[is_in], weights=weight[is_in])) if len(usable) else np.nan
    # Measured from each fold's own AUC, the errors of small folds would vanish.
    return auc, (share_right - auc) * weight
