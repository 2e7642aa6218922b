"""AUC over repeated cross-validation of samples that come in groups, such as a patient's two tissues."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.stats import norm, rankdata

Z_95 = float(norm.ppf(0.975))


def wilson_interval(share: ArrayLike, n: ArrayLike) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    share, pull = np.asarray(share, float), Z_95**2 / np.asarray(n, float)
    middle, margin = share + pull / 2, np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    return np.clip((middle - margin) / (1 + pull), 0, 1), np.clip((middle + margin) / (1 + pull), 0, 1)


def plain_auc(labels: NDArray[np.intp], scores: NDArray[np.float64]) -> float:
    """Each class against the rest, averaged; NaN if a class is absent. `scores` has a column per class."""
    if len(np.unique(labels)) < scores.shape[1]:
        return np.nan
    return _auc_and_influence(labels, scores)[0]


def grouped_auc(
    labels: NDArray[np.intp], scores: NDArray[np.float64], groups: NDArray[np.intp]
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


def _auc_and_influence(
    labels: NDArray[np.intp], scores: NDArray[np.float64]
) -> tuple[float, NDArray[np.float64]]:
    # With two classes, each gives the same.
    classes = [1] if scores.shape[1] == 2 else range(scores.shape[1])
    auc, influence = 0.0, np.zeros(len(labels))
    for label in classes:
        score, is_in = scores[:, label].round(12), labels == label
        ranks, n_in, n_out = rankdata(score), is_in.sum(), (~is_in).sum()
        of_class = (ranks[is_in] - rankdata(score[is_in])) / n_out
        of_rest = 1 - (ranks[~is_in] - rankdata(score[~is_in])) / n_in
        influence[is_in] += (of_class - of_class.mean()) / n_in
        influence[~is_in] += (of_rest - of_class.mean()) / n_out
        auc += of_class.mean()
    return float(auc / len(classes)), influence / len(classes)
