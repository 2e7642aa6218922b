"""Other classifiers, on the same folds and the same cuts as the rules, and with no prior."""

import threading
import warnings
from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier
from sklearn.naive_bayes import CategoricalNB
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from wittgenstein import RIPPER

from oncohort.analytics.rules.candidates import Candidates
from oncohort.analytics.rules.inputs import Samples

Bins = NDArray[np.int32]
Labels = NDArray[np.intp]
Scores = NDArray[np.float64]

#: wittgenstein takes seconds per hundred features.
RIPPER_FEATURES = 20
# wittgenstein seeds and draws from the global random generators, and calls pandas in deprecated ways.
_RIPPER_LOCK = threading.Lock()


def comparator_scores(
    candidates: Candidates, training: Samples, test: Samples, seed: int
) -> dict[str, Scores]:
    """By method, a score per test sample and class. A missing value takes its feature's commonest bin."""
    is_used = ~candidates.needs_prior
    if not is_used.any():
        return {name: np.zeros((len(test.labels), len(test.classes))) for name in COMPARATORS}
    known, unseen = candidates.bins[is_used].T, candidates.bins_of(test)[is_used].T
    counts = [(known == its_bin).sum(axis=0) for its_bin in range(candidates.n_bins.max())]
    commonest = np.argmax(counts, axis=0).astype(np.int32)
    known, unseen = (np.where(bins < 0, commonest, bins) for bins in (known, unseen))
    return {name: score(known, training.labels, unseen, seed) for name, score in COMPARATORS.items()}


def _tree(known: Bins, labels: Labels, unseen: Bins, seed: int) -> Scores:
    tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=seed)
    return tree.fit(known, labels).predict_proba(unseen)


def _ripper(known: Bins, labels: Labels, unseen: Bins, seed: int) -> Scores:
    """RIPPER learns rules for one class, so each class gets a turn. Of two, only the rarer does."""
    counts = np.bincount(labels)
    scores = np.zeros((len(unseen), len(counts)))
    training, test = (
        pd.DataFrame(bins[:, :RIPPER_FEATURES].astype(str), dtype=object) for bins in (known, unseen)
    )
    for label in [int(counts.argmin())] if len(counts) == 2 else range(len(counts)):
        with _RIPPER_LOCK, warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            ripper = RIPPER(random_state=seed)
            ripper.fit(training, labels == label, pos_class=True)
            scores[:, label] = ripper.predict_proba(test)[:, 1]
        if len(counts) == 2:
            scores[:, 1 - label] = 1 - scores[:, label]
    return scores


def _forest(known: Bins, labels: Labels, unseen: Bins, seed: int) -> Scores:
    return RandomForestClassifier(random_state=seed).fit(known, labels).predict_proba(unseen)


def _naive_bayes(known: Bins, labels: Labels, unseen: Bins, seed: int) -> Scores:
    """Scores are log odds, because on thousands of genes the probabilities are all 0 or 1."""
    n_bins = np.maximum(known.max(axis=0), unseen.max(axis=0)) + 1
    joint = CategoricalNB(min_categories=n_bins).fit(known, labels).predict_joint_log_proba(unseen)
    rest = [np.logaddexp.reduce(np.delete(joint, label, axis=1), axis=1) for label in range(joint.shape[1])]
    return joint - np.transpose(rest)


def _svm(known: Bins, labels: Labels, unseen: Bins, seed: int) -> Scores:
    margins = SVC(kernel="linear", random_state=seed).fit(known, labels).decision_function(unseen)
    return margins if margins.ndim == 2 else np.column_stack([-margins, margins])


COMPARATORS: dict[str, Callable[[Bins, Labels, Bins, int], Scores]] = {
    "Decision tree (CART)": _tree,
    f"RIPPER (top {RIPPER_FEATURES} features)": _ripper,
    "Random forest": _forest,
    "Naive Bayes": _naive_bayes,
    "Linear SVM": _svm,
}
