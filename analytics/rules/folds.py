"""Folds that keep each patient's samples together, and the classes in balance."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oncohort.analytics.rules.inputs import Samples
from oncohort.analytics.stats.checks import EstimatorError
from oncohort.analytics.text.wording import counted


def group_numbers(groups: Any, n_samples: int) -> NDArray[np.intp]:
    """Each sample's group, numbered from 0 in sorted order. Without groups, each sample is its own."""
    if groups is None:
        return np.arange(n_samples)
    numbers, _ = pd.factorize(np.asarray(groups), sort=True)
    if len(numbers) != n_samples or (numbers < 0).any():
        raise EstimatorError(f"`groups` must name the patient of each of the {n_samples:,} samples.")
    return numbers


def patients_per_class(samples: Samples, groups: NDArray[np.intp]) -> list[int]:
    return [len(np.unique(groups[samples.labels == label])) for label in range(len(samples.classes))]


def require_enough(samples: Samples, groups: NDArray[np.intp], n_folds: int) -> None:
    for name, n_patients in zip(samples.classes, patients_per_class(samples, groups), strict=True):
        if n_patients < n_folds:
            remedy = f"Set n_folds to {n_patients}, or leave" if n_patients > 1 else "Leave"
            raise EstimatorError(
                f"The class '{name}' has samples from {counted(n_patients, 'patient')}, too few for "
                f"{n_folds} folds. {remedy} that class out."
            )


def deal_folds(
    samples: Samples, groups: NDArray[np.intp], n_folds: int, random: np.random.Generator
) -> NDArray[np.intp]:
    """Each sample's fold. Groups are shuffled, and each goes where its classes are scarcest so far.

    Those with the rarest class go first, so that it reaches every fold if it can.
    """
    _, groups = np.unique(groups, return_inverse=True)
    counts = np.zeros((groups.max() + 1, len(samples.classes)))
    np.add.at(counts, (groups, samples.labels), 1)
    shares = counts / np.maximum(counts.sum(axis=0), 1)
    has_class = counts[:, np.argsort((counts > 0).sum(axis=0), kind="stable")] > 0
    fold_of, filled = np.empty(len(counts), np.intp), np.zeros((n_folds, counts.shape[1]))
    for group in np.lexsort((random.permutation(len(counts)), *~has_class.T[::-1])):
        lacks_class = ((filled == 0) & (counts[group] > 0)).sum(axis=1)
        fold = np.lexsort((filled.sum(axis=1).round(9), (filled @ shares[group]).round(9), -lacks_class))[0]
        fold_of[group] = fold
        filled[fold] += shares[group]
    return fold_of[groups]
