import json
from functools import partial

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from oncohort.analytics.models.somatic.classifier import SomaticClassifier, best_f1_threshold
from oncohort.analytics.models.somatic.features import STARTER_FEATURES
from oncohort.analytics.models.somatic.model import SomaticVersion
from oncohort.orchestration.models.somatic.starter import simulated_candidates


@pytest.fixture(scope="module")
def candidates():
    return (
        simulated_candidates(12, np.random.default_rng(1), [])
        .groupby("patient_id")
        .sample(frac=0.3, random_state=0)
    )


def auc(rows, scores):
    return roc_auc_score(rows["is_somatic"].astype(bool), scores)


def test_each_learner_trains_survives_storage_and_explains_itself(candidates):
    pytest.importorskip("pytorch_tabnet", reason="needs the tabnet extra")
    part = candidates["patient_id"].str[1:].astype(int) % 4
    training, validation, test = candidates[part < 2], candidates[part == 2], candidates[part == 3]
    learners = ["lightgbm", "xgboost", "tabnet"]
    fitted = SomaticClassifier.fit(training, validation, STARTER_FEATURES, learners)
    scores = SomaticClassifier.from_stored(json.loads(json.dumps(fitted.to_stored()))).scores(test)
    assert scores["model"] == pytest.approx(np.mean([fitted.scores(test)[name] for name in learners], axis=0))
    assert min(auc(test, scores[name]) for name in learners) > 0.7
    assert {parts.shape for parts in fitted.explain(test[:5]).values()} == {(5, len(STARTER_FEATURES))}


def test_no_patient_is_scored_by_a_classifier_that_learned_from_them(candidates):
    """With random labels, only a leak can give an AUC above chance."""
    rows = candidates.assign(is_somatic=np.random.default_rng(0).random(len(candidates)) < 0.5)
    fit = partial(SomaticClassifier.fit, features=STARTER_FEATURES, learners=["xgboost"], as_paper=True)
    version = SomaticVersion.train(rows, fit, n_folds=3)
    assert auc(rows, version.classifier().scores(rows)["model"]) > 0.8
    assert auc(rows, version.predict(rows)["model_score"]) == pytest.approx(0.5, abs=0.05)


def test_the_threshold_has_the_best_f1():
    assert best_f1_threshold(np.array([1, 1, 0, 1, 0, 0]), np.array([0.9, 0.8, 0.7, 0.6, 0.4, 0.1])) == 0.5
