from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from oncohort.analytics.models.dataset import load_dataset
from oncohort.analytics.models.evaluation import evaluate
from oncohort.analytics.models.kinds import KINDS
from oncohort.analytics.models.specs import DEFAULT_MODELS
from oncohort.analytics.models.validation import fit_on, stratified_folds
from tests.analytics.models.marts import QUICK_TAN, marts, study


def evaluated(*studies, spec=QUICK_TAN, overlaps=()):
    dataset = load_dataset(marts(*studies, overlaps=overlaps), spec)
    return evaluate(spec, dataset, fit_on(spec, dataset, dataset.training))


def auc_rows(evaluation, scheme):
    rows = evaluation.metrics
    return rows[(rows["scheme"] == scheme) & (rows["metric"] == "auc")].set_index("cohort")


def test_the_auc_is_that_of_the_stored_predictions_and_finds_a_planted_effect():
    evaluation = evaluated(study("a"), study("b"))
    stored = evaluation.predictions
    value = auc_rows(evaluation, "cross_validation").loc["all", "value"]
    assert value == pytest.approx(roc_auc_score(stored["observed"].astype(bool), stored["probability"]))
    assert value > 0.75
    assert (auc_rows(evaluation, "leave_study_out")["value"] > 0.7).all()


@pytest.mark.parametrize("spec", DEFAULT_MODELS.values(), ids=DEFAULT_MODELS)
def test_shuffled_labels_score_near_a_half_even_with_every_patient_duplicated(spec):
    areas = []
    for seed in range(8):
        records = study("a", 80, seed)
        records["durable_benefit"] = np.random.default_rng(seed).permutation(records["durable_benefit"])
        suspected_duplicates = records.assign(study_id="b", person_id=records["person_id"] + "?")
        evaluation = evaluated(records, suspected_duplicates, spec=replace(spec, n_repeats=1))
        areas.append(auc_rows(evaluation, "cross_validation").loc["all", "value"])
    assert np.mean(areas) == pytest.approx(0.5, abs=0.08)


def test_no_record_of_a_person_is_scored_by_a_model_that_saw_them(monkeypatch):
    class Memory:
        """Answers 1 for a row that it was fitted on, and 0 for any other."""

        def fit(self, X, y):
            self.seen = set(X["sex"])
            return self

        def predict_proba(self, X):
            seen = X["sex"].isin(self.seen).to_numpy(dtype=float)
            return np.column_stack([1 - seen, seen])

    monkeypatch.setitem(KINDS, "memory", Memory)
    first = study("a", sex=lambda records: records["person_id"])
    evaluation = evaluated(
        first,
        first.head(30).assign(study_id="b", follow_up_months=99.0),
        first.tail(30).assign(study_id="c", cancer_type=None, is_immunotherapy=False, durable_benefit=pd.NA),
        first[40:60].assign(study_id="d", person_id=lambda records: records["person_id"] + "?"),
        spec=replace(QUICK_TAN, kind="memory"),
    )
    predictions = evaluation.predictions
    assert len(predictions) == 200
    assert predictions["is_held_out"].all()
    assert (predictions["probability"] == 0).all()
    assert predictions["observed"].count() == 140


def test_unlabelled_patients_are_scored_by_the_final_model():
    new = study("new", 30, durable_benefit=pd.NA)
    predictions = evaluated(study("a"), new).predictions.query("study_id == 'new'")
    assert not predictions["is_held_out"].any()
    assert predictions["observed"].isna().all()
    rate = study("a")["durable_benefit"].mean()
    assert predictions["is_predicted_positive"].tolist() == (predictions["probability"] > rate).tolist()
    assert predictions["is_predicted_positive"].nunique() == 2


def test_each_repeat_deals_everyone_into_new_folds_of_equal_outcome():
    training = load_dataset(marts(study("a")), QUICK_TAN).training
    folds = list(stratified_folds(training, QUICK_TAN))
    assert sorted(group for fold in folds[:5] for group in fold) == sorted(training["split_group"])
    assert set(folds[0]) != set(folds[5])
    assert np.ptp([training.set_index("split_group").loc[fold, "outcome"].sum() for fold in folds]) <= 1


def test_a_left_out_study_takes_its_persons_and_its_declared_overlaps_out_of_training():
    first = study("a", 100)
    second = pd.concat([study("b", 70), first.head(20).assign(study_id="b", follow_up_months=99.0)])
    rows = auc_rows(evaluated(first, second, study("c", 60), overlaps=[("b", "c")]), "leave_study_out")
    assert rows["n_patients"].to_dict() == {"a": 100, "b": 90, "c": 60}
    assert rows["n_training_patients"].to_dict() == {"a": 70 + 60, "b": 80, "c": 80}


def test_one_study_cannot_be_left_out_and_a_tiny_one_is_not_measured():
    evaluation = evaluated(study("a"), study("tiny", 6))
    assert auc_rows(evaluation, "leave_study_out").empty
    assert auc_rows(evaluation, "cross_validation").index.tolist() == ["all", "a"]


def test_a_baseline_and_the_model_are_compared_on_the_same_patients():
    records = pd.concat([study("a"), study("b")])
    evaluation = evaluated(records)
    pooled = evaluation.baselines.query("cohort == 'all'").set_index("baseline")
    measured = records.merge(evaluation.predictions).dropna(subset="pdl1_percent")
    outcome = measured["durable_benefit"].astype(bool)
    assert pooled["n_patients"].to_dict() == {"tmb": 240, "pdl1": 120}
    assert pooled.loc["pdl1", "auc"] == pytest.approx(roc_auc_score(outcome, measured["pdl1_percent"]))
    assert pooled.loc["pdl1", "model_auc"] == pytest.approx(roc_auc_score(outcome, measured["probability"]))
    assert evaluation.baselines["warning"].dropna().tolist() == [
        "Pools TMB from 2 assays, whose scales differ."
    ]
