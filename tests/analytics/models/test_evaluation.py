from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from sklearn.metrics import auc as trapezoid
from sklearn.metrics import roc_auc_score

from oncohort.analytics.models.patient import validation
from oncohort.analytics.models.patient.built_in import BUILT_IN
from oncohort.analytics.models.patient.dataset import load_dataset
from oncohort.analytics.models.patient.evaluation import evaluate
from oncohort.analytics.models.patient.validation import cross_validate, n_repeats, stratified_folds
from tests.analytics.models.marts import QUICK_TAN, marts, spec_of, study


def evaluated(*studies, spec=QUICK_TAN, overlaps=()):
    return evaluate(spec, load_dataset(marts(*studies, overlaps=overlaps), spec))


def auc_rows(tables, scheme):
    return tables["model_metrics"].query(f"scheme == '{scheme}' and metric == 'auc'").set_index("cohort")


@pytest.fixture(scope="module")
def logistic():
    """The tables of two studies, of which one has blood values, and its patients with their predictions."""
    blood = {"albumin_g_per_dl": 4.0, "nlr": 30.0, "has_prior_therapy": True}
    records = pd.concat([study("a"), study("b", **blood)])
    tables = evaluated(records, spec=spec_of("ici_benefit"))
    return tables, records.merge(tables["predictions"]).astype({"observed": bool})


def test_the_auc_is_that_of_the_stored_predictions_and_finds_a_planted_effect(logistic):
    tables, tested = logistic
    value = auc_rows(tables, "cross_validation").loc["all", "value"]
    assert value == pytest.approx(roc_auc_score(tested["observed"], tested["probability"]))
    curve = tables["model_roc_curves"].query("predictor == 'model'")
    assert trapezoid(curve["false_positive_rate"], curve["true_positive_rate"]) == pytest.approx(value)
    assert (auc_rows(tables, "leave_study_out")["value"] > 0.6).sum() == 2


def test_a_baseline_and_the_model_are_compared_on_the_same_patients(logistic):
    tables, tested = logistic
    pooled = tables["model_baselines"].query("cohort == 'all'").set_index("baseline")
    assert pooled["n_patients"].to_dict() == {"pdl1": 120, "loris": 60} | dict.fromkeys(
        ["tmb", "lightgbm", "priors", "weak_priors"], 240
    )
    known = tested.dropna(subset=["pdl1_percent", "nlr"])
    loris = 0.0353 * known["tmb_per_mb"].clip(upper=50) + 0.0111 * known["pdl1_percent"]
    theirs, ours = (roc_auc_score(known["observed"], score) for score in (loris, known["probability"]))
    figures = pooled.loc["loris", ["auc", "model_auc", "difference"]]
    assert figures.tolist() == pytest.approx([theirs, ours, ours - theirs])
    assert pooled["warning"].dropna().tolist() == ["Pools TMB from 2 assays, whose scales differ."]


def test_curves_and_subgroups_account_for_everyone(logistic):
    tables, tested = logistic
    bins = tables["model_calibration"].query("cohort == 'all'")
    assert bins["n_patients"].sum() == 240
    assert bins["observed"] @ bins["n_patients"] == pytest.approx(tested["observed"].sum())
    assert set(tables["model_subgroups"].groupby("field")["n_patients"].sum()) == {240}
    selected = tested.loc[tested["probability"] >= 0.2, "observed"]
    at_a_fifth = tables["model_decision_curves"].query("threshold == 0.2")["net_benefit"].item()
    assert at_a_fifth == pytest.approx((selected.sum() - (~selected).sum() / 4) / 240)


@pytest.mark.parametrize("name", [*(name for name in BUILT_IN if name != "ici_survival"), "general_network"])
def test_shuffled_labels_score_near_a_half_even_with_every_patient_duplicated(name):
    own = {"kind": "network", "outcome": "durable_benefit", "features": ["age", "tmb", "TP53"]}
    spec = spec_of(name, against_lightgbm=False, n_folds=3, **({} if name in BUILT_IN else own))
    records = study("a", 500)
    records[spec.outcome] = np.random.default_rng(0).permutation(records[spec.outcome])
    suspected_duplicates = records.assign(study_id="b", person_id=records["person_id"] + "?")
    dataset = load_dataset(marts(records, suspected_duplicates), spec)
    area = roc_auc_score(
        dataset.records["outcome"].astype(bool), cross_validate(spec, dataset)["probability"]
    )
    assert area == pytest.approx(0.5, abs=0.07)


def test_no_record_of_a_person_is_scored_by_a_model_that_saw_them(monkeypatch):
    def memorise(spec, sample):
        return SimpleNamespace(
            scores=lambda rows: rows["sex"].isin(sample.features["sex"]).to_frame("probability") * 1.0
        )

    monkeypatch.setattr(validation, "fit_learner", memorise)
    first = study("a", sex=lambda records: records["person_id"])
    predictions = evaluated(
        first,
        first.head(30).assign(study_id="b", follow_up_months=99.0),
        first.tail(30).assign(study_id="c", cancer_type=None, is_immunotherapy=False, durable_benefit=pd.NA),
        first[40:60].assign(study_id="d", person_id=lambda records: records["person_id"] + "?"),
    )["predictions"]
    assert len(predictions) == 200
    assert (predictions["probability"] == 0).all()
    assert predictions["observed"].count() == 140


def test_each_repeat_deals_everyone_into_new_folds_of_equal_outcome():
    records = load_dataset(marts(study("a")), QUICK_TAN).records
    folds = list(stratified_folds(records, QUICK_TAN.model_copy(update={"n_repeats": 2})))
    assert (sum(folds[:5]) == 1).all()
    assert (folds[0] != folds[5]).any()
    assert np.ptp([records.loc[fold, "outcome"].sum() for fold in folds]) <= 1
    assert [n_repeats(QUICK_TAN.model_copy(update={"n_repeats": 5}), n) for n in (500, 10_000, 250_000)] == [
        5,
        2,
        1,
    ]


def test_folds_give_the_same_scores_in_parallel():
    dataset = load_dataset(marts(study("a")), QUICK_TAN)
    with parallel_config("threading", n_jobs=2):
        in_parallel = cross_validate(QUICK_TAN, dataset)
    pd.testing.assert_frame_equal(in_parallel, cross_validate(QUICK_TAN, dataset))


def test_a_left_out_study_takes_its_persons_and_its_declared_overlaps_out_of_training():
    first = study("a", 100)
    second = pd.concat([study("b", 70), first.head(20).assign(study_id="b", follow_up_months=99.0)])
    rows = auc_rows(evaluated(first, second, study("c", 60), overlaps=[("b", "c")]), "leave_study_out")
    assert rows["n_patients"].to_dict() == {"a": 100, "b": 90, "c": 60}
    assert rows["n_training_patients"].to_dict() == {"a": 70 + 60, "b": 80, "c": 80}


def test_one_study_cannot_be_left_out_and_a_tiny_one_is_not_measured():
    tables = evaluated(study("a"), study("tiny", 6))
    assert auc_rows(tables, "leave_study_out").empty
    assert auc_rows(tables, "cross_validation").index.tolist() == ["all", "a"]
