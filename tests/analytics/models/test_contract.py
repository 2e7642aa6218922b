"""What every learner of every family must do."""

import json
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from oncohort.analytics.errors import MissingLibraryError
from oncohort.analytics.models.learner import Learner, Sample
from oncohort.analytics.models.patient import learner as patient
from oncohort.analytics.models.patient.kinds import KINDS
from oncohort.analytics.models.patient.specs import ModelSpec
from oncohort.analytics.models.patient.trained import stored_content
from oncohort.analytics.models.rules.learner import RuleLearner, RuleSpec
from oncohort.analytics.models.somatic import learners as somatic
from oncohort.analytics.rules import BayesianRuleClassifier
from tests.analytics.models.marts import as_survival

SIGNAL, NOISE = NAMES = ["attribute:SIGNAL", "attribute:NOISE"]
EVERY_LEARNER = [
    *(f"patient {kind}" for kind in KINDS),
    *(f"somatic {name}" for name in somatic.LEARNERS),
    "rules bayesian",
]


def drawn(seed, n=200):
    random = np.random.default_rng(seed)
    outcome = random.random(n) < 0.4
    values = random.normal(size=(n, 2)) + np.outer(outcome, [3, 0])
    values[random.random(values.shape) < 0.05] = np.nan
    features = pd.DataFrame(values, np.arange(n) + 1000, NAMES, dtype=np.float32)
    return Sample(features, outcome, np.full(n, "study"))


def fit(which):
    family, name = which.split()
    if family == "patient":
        spec, sample = ModelSpec(kind=name, outcome="os_12_months", features=NAMES), drawn(0)
        return patient.class_of(spec).fit(spec, as_survival(sample) if spec.is_survival else sample)
    if family == "rules":
        return RuleLearner.fit(RuleSpec(BayesianRuleClassifier(), True), drawn(0))
    with pytest.MonkeyPatch.context() as patch:
        if name == "tabnet":
            pytest.importorskip("pytorch_tabnet", reason="needs the tabnet extra")
            patch.setattr("oncohort.analytics.models.somatic.tabnet._EPOCHS", 20)
        return somatic.class_of(name).fit(somatic.Training(drawn(1)), drawn(0))


@pytest.fixture(scope="module", params=EVERY_LEARNER)
def which(request):
    return request.param


@pytest.fixture(scope="module")
def learner(which):
    return fit(which)


def test_it_ranks_new_rows_and_takes_a_row_of_unknowns(learner):
    new = drawn(2)
    assert isinstance(learner, Learner)
    assert roc_auc_score(new.outcome, learner.probability(new.features)) > 0.85
    (probability,) = learner.probability(new.features[:1] * np.nan)
    assert 0 < probability < 1


def test_it_credits_the_feature_that_matters(learner):
    features = drawn(2).features
    contributions = learner.contributions(features)
    assert contributions.index.equals(features.index)
    assert np.isfinite(contributions).all(axis=None)
    assert contributions.abs().mean().idxmax() == SIGNAL


def test_it_comes_back_from_json_unchanged(learner):
    text, features = json.dumps(learner.to_stored()), drawn(2).features
    loaded = type(learner).from_stored(json.loads(text))
    assert loaded.probability(features).tolist() == learner.probability(features).tolist()
    pd.testing.assert_frame_equal(loaded.contributions(features), learner.contributions(features))


def test_the_same_sample_gives_the_same_model(which, learner):
    assert fit(which).to_stored() == learner.to_stored()


def test_the_stored_keys_of_a_patient_model_never_change():
    stored = stored_content("m", ModelSpec(kind="logistic"), fit("patient logistic"), 0.4)
    assert " ".join(stored["spec"]) == (
        "name kind outcome positive cancer_type cohort where studies immunotherapy features "
        "frequent_genes unprofiled_as_wild_type root required_edges forbidden_edges score priors "
        "against_lightgbm n_folds n_repeats seed needs_genes"
    )


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.delitem(sys.modules, "oncohort.analytics.models.somatic.tabnet", raising=False)
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(MissingLibraryError, match=r"needs torch.*`tabnet` extra"):
        somatic.class_of("tabnet")
