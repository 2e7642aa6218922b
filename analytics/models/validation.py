"""Predictions for patients whom the model has not seen. Every split keeps a `split_group` on one side."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from oncohort.analytics.models.dataset import Dataset, is_enough
from oncohort.analytics.models.kinds import Estimator, fit_estimator, outcome_probability
from oncohort.analytics.models.specs import ModelSpec


def fit_on(spec: ModelSpec, dataset: Dataset, training: pd.DataFrame) -> Estimator:
    return fit_estimator(spec, dataset.features.loc[training.index], training["outcome"].astype(bool))


def score(estimator: Estimator, dataset: Dataset, training: pd.DataFrame, rows: pd.Index) -> pd.DataFrame:
    """Each row's `probability`, beside the `outcome_rate` and number of the patients learned from."""
    return pd.DataFrame(
        {
            "probability": outcome_probability(estimator, dataset.features.loc[rows]),
            "outcome_rate": training["outcome"].mean(),
            "n_training_patients": len(training),
        }
    )


def cross_validate(spec: ModelSpec, dataset: Dataset) -> pd.DataFrame:
    """The `score` of every record of a trained-on person, averaged over the folds that left them out."""
    records, scores = dataset.records, []
    for groups in stratified_folds(dataset.training, spec):
        is_left_out = records["split_group"].isin(groups)
        training = records[records["is_training"] & ~is_left_out]
        scores.append(score(fit_on(spec, dataset, training), dataset, training, records.index[is_left_out]))
    return pd.concat(scores).groupby(level=0).mean()


def stratified_folds(training: pd.DataFrame, spec: ModelSpec) -> Iterator[pd.Index]:
    """The split groups of each fold of each repeat: shuffled, sorted by outcome, and dealt out in turn."""
    outcome_by_group = training.groupby("split_group")["outcome"].mean()
    random = np.random.default_rng(spec.seed)
    for _ in range(spec.n_repeats):
        deck = outcome_by_group.iloc[random.permutation(len(outcome_by_group))].sort_values(kind="stable")
        for fold in range(spec.n_folds):
            yield deck.index[fold :: spec.n_folds]


def leave_studies_out(spec: ModelSpec, dataset: Dataset) -> dict[str, pd.DataFrame]:
    """By study, the `score` of its patients by a model of the others, where enough others remain.

    Training loses everyone who appears in that study, and every study declared to overlap with it.
    """
    records, scores = dataset.records, {}
    for study_id, tested in records[records["is_testable"]].groupby("study_id"):
        barred = [study_id, *(other for study, other in dataset.overlaps if study == study_id)]
        barred_groups = records.loc[records["study_id"].isin(barred), "split_group"]
        training = records[records["is_training"] & ~records["split_group"].isin(barred_groups)]
        if is_enough(training):
            scores[str(study_id)] = score(fit_on(spec, dataset, training), dataset, training, tested.index)
    return scores
