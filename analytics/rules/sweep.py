"""The paper's experiment: repeated cross-validation at several strengths of the prior."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from numpy.typing import NDArray

from oncohort.analytics.rules.classifier import BayesianRuleClassifier, checked_knowledge
from oncohort.analytics.rules.folds import deal_folds, group_numbers, require_enough
from oncohort.analytics.rules.inputs import Samples, read_samples
from oncohort.analytics.rules.knowledge import Names, known_names
from oncohort.analytics.rules.validation import Experiment, Fold
from oncohort.analytics.stats.checks import EstimatorError, require_count, require_number
from oncohort.analytics.stats.multiclass import grouped_auc

PAPER_PRIOR_WEIGHTS = (0, 1, 2, 4, 6, 8, 10, 20)
NESTED = "Rules, strength by nested cross-validation"
_AUC_COLUMNS = ["auc", "lower", "upper", "mean_fold_auc"]


@dataclass(frozen=True, eq=False)
class Sweep:
    """What `sweep_prior` found. An AUC compares held-out samples within each fold, and averages the folds.

    Attributes:
        strengths: By `prior_weight`: `auc`, `lower`, `upper`, `prior_frequency`, `edit_distance` (NaN with
            no truth) and `mean_parents`. `mean_fold_auc` is another name for `auc`.
        genes: The `frequency` with which the folds' models hold each `gene`, at each `prior_weight`.
        methods: The same AUC columns by `method`, for the nested choice and the comparators.
        best_prior_weight: With `nested`, the strength that its procedure picks on all the samples.
        held_out: By strength, and under "nested", each sample's held-out probability of each class,
            averaged over the repeats.
    """

    strengths: pd.DataFrame
    genes: pd.DataFrame
    methods: pd.DataFrame
    best_prior_weight: float | None
    held_out: dict[float | str, pd.DataFrame]
    n_samples: int
    n_patients: int


def sweep_prior(
    model: BayesianRuleClassifier,
    X: Any,
    y: Any,
    groups: Any = None,
    *,
    prior_weights: Iterable[float] = PAPER_PRIOR_WEIGHTS,
    n_folds: int = 10,
    n_repeats: int = 5,
    truth: Names = None,
    nested: bool = False,
    compare: bool = False,
    seed: int = 0,
    n_jobs: int = -1,
) -> Sweep:
    """Cross-validate a model at each strength. A fold is cut once, on its training samples alone.

    Args:
        groups: Each sample's patient. A patient's samples are never on both sides of a split.
        truth: The features that really bear on the class, if known, for the graph edit distance.
        nested: Also pick a strength inside each training fold. That takes six times as long.
        compare: Also run a decision tree, RIPPER, a random forest, naive Bayes and an SVM.
    """
    strengths = _checked_strengths(prior_weights)
    require_count("n_folds", n_folds, least=2)
    require_count("n_repeats", n_repeats)
    samples = read_samples(X, y)
    experiment = Experiment(model, checked_knowledge(model, samples), strengths, seed)
    positions = {name: at for at, name in enumerate(samples.names)}
    true_parents = None if truth is None else set(known_names("truth", truth, positions))
    patients = group_numbers(groups, len(samples.labels))
    require_enough(samples, patients, n_folds)
    samples.warn_of_constants()

    random = np.random.default_rng(seed)
    deals = [deal_folds(samples, patients, n_folds, random) for _ in range(n_repeats)]
    folds = Parallel(n_jobs, prefer="threads")(
        delayed(experiment.run_fold)(samples, patients, fold_of == number, nested, compare)
        for fold_of in deals
        for number in range(n_folds)
    )
    index = X.index if isinstance(X, pd.DataFrame) else None
    results = _Results(samples, patients, folds, np.array(deals), index)
    # The prior is about its expected features or, if it has none, about the unwanted ones.
    prior = set(known_names("expected", model.expected, positions)) or set(
        known_names("unwanted", model.unwanted, positions)
    )
    rows, genes, methods = [], [], []
    held_out: dict[float | str, pd.DataFrame] = {}
    for at, strength in enumerate(strengths):
        scores, models = results.gather([fold.probabilities[at] for fold in folds]), results.models(at)
        rows.append(
            {"prior_weight": strength, **results.aucs(scores), **_structure(models, prior, true_parents)}
        )
        chosen = sorted(Counter(gene for parents in models for gene in parents).items(), key=_commonest_first)
        genes += [(strength, gene, count / len(folds)) for gene, count in chosen]
        held_out[strength] = results.mean(scores)
    if nested:
        scores = results.gather([fold.probabilities[fold.picked] for fold in folds])
        methods.append({"method": NESTED, **results.aucs(scores)})
        held_out["nested"] = results.mean(scores)
    for name in folds[0].comparators:
        methods.append(
            {"method": name, **results.aucs(results.gather([fold.comparators[name] for fold in folds]))}
        )
    return Sweep(
        strengths=pd.DataFrame(rows),
        genes=pd.DataFrame(genes, columns=["prior_weight", "gene", "frequency"]),
        methods=pd.DataFrame(methods, columns=["method", *_AUC_COLUMNS]),
        best_prior_weight=strengths[experiment.pick_strength(samples, patients)] if nested else None,
        held_out=held_out,
        n_samples=len(patients),
        n_patients=int(patients.max()) + 1,
    )


@dataclass(frozen=True, eq=False)
class _Results:
    samples: Samples
    patients: NDArray[np.intp]
    #: The folds of the first repeat, then those of the second, and so on.
    folds: list[Fold]
    #: Each sample's fold, by repeat.
    deals: NDArray[np.intp]
    index: "pd.Index[Any] | None"

    def gather(self, by_fold: list[NDArray[np.float64]]) -> NDArray[np.float64]:
        """The folds' scores in one array, whose axes are repeat, sample and class."""
        scores = np.empty((*self.deals.shape, len(self.samples.classes)))
        n_folds = len(self.folds) // len(self.deals)
        for at, fold in enumerate(self.folds):
            scores[at // n_folds, fold.rows] = by_fold[at]
        return scores

    def models(self, at: int) -> list[set[str]]:
        return [set(fold.parents[at]) for fold in self.folds]

    def aucs(self, scores: NDArray[np.float64]) -> dict[str, float]:
        auc, lower, upper = grouped_auc(self.samples.labels, scores, self.patients, self.deals)
        return dict(zip(_AUC_COLUMNS, [auc, lower, upper, auc], strict=True))

    def mean(self, scores: NDArray[np.float64]) -> pd.DataFrame:
        return pd.DataFrame(scores.mean(axis=0), self.index, self.samples.classes)


def _structure(models: list[set[str]], prior: set[str], truth: set[str] | None) -> dict[str, float]:
    def mean(measure: Callable[[set[str]], float]) -> float:
        return float(np.mean([measure(parents) for parents in models]))

    return {
        "prior_frequency": mean(lambda parents: bool(parents & prior)) if prior else np.nan,
        "edit_distance": np.nan if truth is None else mean(lambda parents: len(parents ^ truth)),
        "mean_parents": mean(len),
    }


def _commonest_first(gene_and_count: tuple[str, int]) -> tuple[int, str]:
    return -gene_and_count[1], gene_and_count[0]


def _checked_strengths(prior_weights: Iterable[float]) -> list[float]:
    if not (strengths := list(prior_weights)):
        raise EstimatorError("prior_weights must hold at least one strength.")
    for strength in strengths:
        require_number("Each of prior_weights", strength, may_be_zero=True)
    return sorted(set(map(float, strengths)))
