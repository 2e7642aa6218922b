"""Bayesian rule learning on a simulated table of the size of the paper's GSE19804."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.tree import DecisionTreeClassifier

from benchmarks.measure import Result, run_program, seconds
from oncohort.analytics.rules import BayesianRuleClassifier, sweep_prior

N_PATIENTS, N_GENES = 60, 16_382
MODEL = BayesianRuleClassifier(expected=["G0"], prior_weight=8)


def simulate() -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
    """Tumor and normal pairs. About 3,900 genes get a cut, and none separates the classes alone."""
    random = np.random.default_rng(0)
    is_tumor, patients = np.tile([True, False], N_PATIENTS), np.repeat(np.arange(N_PATIENTS), 2)
    shifts = random.normal(0, 0.55, N_GENES)
    values = random.normal(8, 1, (len(is_tumor), N_GENES)) + np.outer(is_tumor, shifts)
    return pd.DataFrame(values, columns=[f"G{number}" for number in range(N_GENES)]), is_tumor, patients


def run(folder: Path) -> Iterator[Result]:
    X, y, patients = simulate()
    MODEL.fit(X.iloc[:, :10], y)

    def validate_and_fit() -> None:
        sweep_prior(MODEL, X, y, patients, prior_weights=[8], n_repeats=1)
        MODEL.fit(X, y)

    def one_tree() -> None:
        tree = DecisionTreeClassifier(random_state=0)
        cross_val_predict(tree, X.to_numpy(), y, groups=patients, cv=GroupKFold(10))
        tree.fit(X.to_numpy(), y)

    yield Result(
        f"10-fold cross-validation and the final fit, {len(X)} x {N_GENES:,}",
        seconds(validate_and_fit, repeats=3),
        1.4,
        f"scikit-learn's decision tree: {seconds(one_tree):.1f} s; the authors' program, not run here: 56 s",
    )
    one_by_one = 8 * 50 * seconds(lambda: MODEL.fit(X, y))
    yield Result(
        "The sweep: 8 strengths, 5 x 10 folds",
        seconds(lambda: sweep_prior(MODEL, X, y, patients)),
        30,
        f"400 times one fit: {one_by_one:.0f} s",
    )
    load = "from benchmarks.rules import *; table = simulate()"
    yield Result(
        "Peak memory of the sweep",
        run_program("python", "-c", f"{load}; sweep_prior(MODEL, *table)"),
        1,
        f"the imports and the table alone: {run_program('python', '-c', load):.2f} GB",
        unit="GB",
    )
