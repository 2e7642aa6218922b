import json
from functools import partial

import numpy as np
import pytest
from sklearn.metrics import precision_recall_curve, precision_score, roc_auc_score, roc_curve

from oncohort.analytics.models.somatic.classifier import SomaticClassifier, best_f1_threshold, verdicts
from oncohort.analytics.models.somatic.evidence import shipped_figures
from oncohort.analytics.models.somatic.features import DEFAULT_FEATURES, PAPER_FEATURES
from oncohort.analytics.models.somatic.metrics import curve, measure
from oncohort.analytics.models.somatic.model import SomaticVersion
from oncohort.orchestration.demo.tumor_only import cohort_files
from oncohort.orchestration.models.somatic.candidates import read_candidates
from tests.support.studies import Curated


@pytest.fixture(scope="module")
def candidates(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tumors")
    for name, text in cohort_files(8, np.random.default_rng(1)).items():
        (folder / name).write_text(text)
    curation = Curated(folder, {"ours": {"source": "tumors", "path": "samples.csv"}})._curation
    rows = read_candidates(curation.connection, curation.ref, shipped_figures())
    return rows.dropna(subset="is_somatic").groupby("patient_id").sample(frac=0.6, random_state=0)


def auc(rows, scores):
    return roc_auc_score(rows["is_somatic"].astype(bool), scores)


def test_each_learner_trains_survives_storage_and_explains_itself(candidates):
    pytest.importorskip("pytorch_tabnet", reason="needs the tabnet extra")
    part = candidates["patient_id"].str[-3:].astype(int) % 4
    training, validation, test = candidates[part < 2], candidates[part == 2], candidates[part == 3]
    learners = ["lightgbm", "xgboost", "tabnet"]
    fitted = SomaticClassifier.fit(training, validation, DEFAULT_FEATURES, learners)
    scores = SomaticClassifier.from_stored(json.loads(json.dumps(fitted.to_stored()))).scores(test)
    assert scores["model"] == pytest.approx(np.mean([fitted.scores(test)[name] for name in learners], axis=0))
    assert min(auc(test, scores[name]) for name in learners) > 0.7
    assert {parts.shape for parts in fitted.explain(test[:5]).values()} == {(5, len(DEFAULT_FEATURES))}


def test_no_patient_is_scored_by_a_classifier_that_learned_from_them(candidates):
    """With random labels, only a leak can give an AUC above chance."""
    rows = candidates.assign(is_somatic=np.random.default_rng(0).random(len(candidates)) < 0.5)
    fit = partial(SomaticClassifier.fit, features=DEFAULT_FEATURES, learners=["xgboost"], as_paper=True)
    version = SomaticVersion.train(rows, fit, n_folds=3)
    assert auc(rows, version.classifier().scores(rows)["model"]) > 0.8
    assert auc(rows, version.predict(rows)["model_score"]) == pytest.approx(0.5, abs=0.05)


def test_the_threshold_has_the_best_f1():
    assert best_f1_threshold(np.array([1, 1, 0, 1, 0, 0]), np.array([0.9, 0.8, 0.7, 0.6, 0.4, 0.1])) == 0.5


def test_the_papers_preset_counts_tmb_at_a_half_and_tunes_purecn(candidates):
    rows = candidates.assign(purecn_probability=np.where(candidates["is_somatic"], 0.02, 0.001))
    fitted = SomaticClassifier.fit(rows[::2], rows[1::2], PAPER_FEATURES, ["xgboost"], as_paper=True)
    fitted.thresholds["model"] = [0.99, 0.99]
    predicted = SomaticClassifier.from_stored(fitted.to_stored()).predict(rows)
    assert predicted["purecn_call"].tolist() == rows["is_somatic"].tolist()
    assert predicted["share_in_tmb"].sum() == (predicted["probability"] >= 0.5).sum()
    assert predicted["share_in_tmb"].sum() > predicted["is_predicted_somatic"].sum()


def test_a_model_of_ones_own_keeps_the_starters_probability_at_a_hotspot(candidates):
    fitted = SomaticClassifier.fit(candidates[::2], candidates[1::2], DEFAULT_FEATURES, ["lightgbm"])
    germline = candidates.iloc[[fitted.scores(candidates)["model"].argmin()]]
    at_hotspot = germline.assign(hotspot_evidence=5, starter_probability=0.99)
    assert fitted.predict(germline)["verdict"].tolist() == ["germline"]
    assert fitted.predict(at_hotspot)["verdict"].tolist() == ["somatic"]


def test_a_call_near_its_threshold_or_a_possible_driver_below_it_is_uncertain():
    probability, threshold = np.array([0.8, 0.6, 0.3, 0.2, 0.2, 0.01]), np.array([0.5] * 4 + [0.05, 0.5])
    found = verdicts(probability, threshold, is_in_doubt=np.arange(6) == 5)
    assert found.tolist() == ["somatic", "uncertain", "uncertain", "germline", "somatic", "uncertain"]


def test_the_curves_and_npv_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    is_somatic = rng.random(300) < 0.3
    score = (rng.normal(size=300) + is_somatic).round(1)
    points = curve(is_somatic, score)
    false_alarms, hits, _ = roc_curve(is_somatic, score, drop_intermediate=False)
    assert np.allclose([1 - points["specificity"], points["sensitivity"]], [false_alarms[1:], hits[1:]])
    assert np.allclose(points["precision"], precision_recall_curve(is_somatic, score)[0][-2::-1])
    values = measure(np.zeros(300), is_somatic, score, score > 0.5).set_index("metric")["value"]
    assert values["npv"] == pytest.approx(precision_score(~is_somatic, score <= 0.5))
