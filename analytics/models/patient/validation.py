"""Predictions for patients whom the model has not seen. Every split keeps a `split_group` on one side."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from numpy.typing import NDArray

from oncohort.analytics.models.learner import Sample
from oncohort.analytics.models.patient.dataset import Dataset, is_enough
from oncohort.analytics.models.patient.learner import fit_learner
from oncohort.analytics.models.patient.logistic import Logistic
from oncohort.analytics.models.patient.outcomes import outcome_rate
from oncohort.analytics.models.patient.specs import ModelSpec

#: Repeats steady the figures of a small cohort. They stop once this many predictions are made.
ENOUGH_PREDICTIONS = 20_000
#: Only the largest studies are left out in turn.
MOST_STUDIES_LEFT_OUT = 20

#: The rows of a dataset to learn from, and those to score.
Split = tuple[pd.Index, pd.Index]


def n_repeats(spec: ModelSpec, n_patients: int) -> int:
    return max(1, min(spec.n_repeats, ENOUGH_PREDICTIONS // n_patients))


def cross_validate(spec: ModelSpec, dataset: Dataset) -> pd.DataFrame:
    """The scores of every record of a trained-on person, averaged over the folds that left them out."""
    rows, is_training = dataset.records.index, dataset.records["is_training"].to_numpy()
    splits = [
        (rows[is_training & ~is_out], rows[is_out]) for is_out in stratified_folds(dataset.records, spec)
    ]
    return pd.concat(_score_splits(spec, dataset, splits)).groupby(level=0).mean()


def stratified_folds(records: pd.DataFrame, spec: ModelSpec) -> Iterator[NDArray[np.bool_]]:
    """The records of each fold of each repeat. Split groups are shuffled, sorted by outcome and dealt out."""
    training = records[records["is_training"]]
    outcome_by_group = training.groupby("split_group")["outcome"].mean().astype(float)
    group_of = outcome_by_group.index.get_indexer(pd.Index(records["split_group"]))
    random = np.random.default_rng(spec.seed)
    for _ in range(n_repeats(spec, len(training))):
        shuffled = random.permutation(len(outcome_by_group))
        deck = shuffled[np.argsort(outcome_by_group.to_numpy()[shuffled], kind="stable")]
        for fold in range(min(spec.n_folds, len(deck))):
            yield np.isin(group_of, deck[fold :: spec.n_folds])


def leave_studies_out(spec: ModelSpec, dataset: Dataset) -> dict[str, pd.DataFrame]:
    """Each study's patients, scored by a model of the other studies, if those have enough patients.

    Training loses everyone who appears in that study, and every study declared to overlap with it.
    """
    records, splits = dataset.records, {}
    testable = records.loc[records["is_testable"], "study_id"]
    for study_id in sorted(testable.value_counts().index[:MOST_STUDIES_LEFT_OUT]):
        barred = [study_id, *(other for study, other in dataset.overlaps if study == study_id)]
        barred_groups = records.loc[records["study_id"].isin(barred), "split_group"]
        training = dataset.training[~dataset.training["split_group"].isin(barred_groups)]
        if is_enough(training):
            splits[study_id] = (training.index, testable.index[testable == study_id])
    return dict(zip(splits, _score_splits(spec, dataset, list(splits.values())), strict=True))


def _score_splits(spec: ModelSpec, dataset: Dataset, splits: list[Split]) -> list[pd.DataFrame]:
    """Fit and score each split. No task draws a random number, so joblib's backend makes no difference."""
    tasks = (delayed(_score)(spec, dataset.sample(fit), dataset.features.loc[rows]) for fit, rows in splits)
    scored = list(Parallel()(tasks))
    if _has_own_priors(spec):
        untrained = Logistic.of_priors(spec, dataset.training["outcome"].mean())
        of_priors = untrained.scores(dataset.features)["probability"]
        return [rows.assign(priors=of_priors) for rows in scored]
    return scored


def _score(spec: ModelSpec, sample: Sample, features: pd.DataFrame) -> pd.DataFrame:
    """Each row's scores and fitted baselines, beside the `outcome_rate` and number of those learned from."""
    rivals = {}
    if spec.against_lightgbm and spec.kind not in ("lightgbm", "cox"):
        rivals["lightgbm"] = spec.model_copy(update={"kind": "lightgbm"})
    if _has_own_priors(spec):
        rivals["weak_priors"] = spec.model_copy(update={"priors": {}})
    scores = fit_learner(spec, sample).scores(features)
    return scores.assign(
        outcome_rate=outcome_rate(spec, sample),
        n_training_patients=len(sample.outcome),
        **{name: fit_learner(rival, sample).probability(features) for name, rival in rivals.items()},
    )


def _has_own_priors(spec: ModelSpec) -> bool:
    return spec.kind == "logistic" and any(spec.priors.get(name, [0])[0] for name in spec.features)
