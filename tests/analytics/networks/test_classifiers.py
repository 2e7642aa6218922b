import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.utils.estimator_checks import parametrize_with_checks

from oncohort.analytics import BayesianNetworkClassifier, NaiveBayes, OncohortError, TreeAugmentedNB

N_ROWS = 200


@pytest.fixture(params=[NaiveBayes, TreeAugmentedNB, BayesianNetworkClassifier])
def kind(request):
    return request.param


@pytest.fixture
def y():
    return pd.Series(np.random.default_rng(0).random(N_ROWS) < 0.4)


@pytest.fixture
def X(y):
    random = np.random.default_rng(1)
    flags = {name: (random.random(N_ROWS) < 0.3 + 0.3 * y) for name in ["TP53", "KRAS", "STK11"]}
    return pd.DataFrame(flags).astype(float).mask(random.random((N_ROWS, 3)) < 0.2)


@parametrize_with_checks([NaiveBayes(), TreeAugmentedNB(), BayesianNetworkClassifier()])
def test_scikit_learn_contract(estimator, check):
    check(estimator)


SPELLINGS = {
    "nullable integers": lambda X: X.astype("Int64"),
    "nullable booleans": lambda X: X.astype("boolean"),
    "categories": lambda X: X.astype("category"),
    "text": lambda X: X.map({0: "no", 1: "yes"}.get),
    "objects": lambda X: X.astype(object).where(X.notna(), None),
    "an array": lambda X: X.to_numpy(),
    "mixed lists": lambda X: [["yes" if cell == 1 else cell for cell in row] for row in X.to_numpy()],
}


@pytest.mark.parametrize("spell", SPELLINGS.values(), ids=SPELLINGS)
def test_every_spelling_of_a_table_gives_one_model_that_survives_json(kind, X, y, spell):
    model = kind().fit(spell(X), y)
    restored = kind.from_dict(json.loads(json.dumps(model.to_dict())))
    assert_allclose(model.predict_proba(spell(X)), kind().fit(X, y).predict_proba(X))
    assert_array_equal(restored.predict_proba(spell(X)), model.predict_proba(spell(X)))
    assert_array_equal(restored.predict(spell(X)), model.predict(spell(X)))
    assert restored.arcs_ == model.arcs_


def test_booleans_match_the_numbers_that_were_learned(kind, X, y):
    model = kind().fit(X, y.astype("boolean"))
    assert_array_equal(model.predict_proba(X.astype("boolean")), model.predict_proba(X))


@pytest.mark.parametrize("value", [None, "wild_type"])
def test_an_empty_or_constant_column_changes_nothing(kind, X, y, value):
    padded = pd.concat([pd.DataFrame({"ALK": [value] * N_ROWS}), X], axis=1)
    model, plain = kind().fit(padded, y), kind().fit(X, y)
    assert model.arcs_ == plain.arcs_
    assert_allclose(model.predict_proba(padded.assign(ALK="mutated")), plain.predict_proba(X))


def test_an_unseen_state_and_an_absent_column_are_unknown(kind, X, y):
    model = kind().fit(X, y)
    unknown = model.predict_proba(X.assign(KRAS=None))
    assert_array_equal(model.predict_proba(X.assign(KRAS="amplified")), unknown)
    assert_array_equal(model.predict_proba(X[["STK11", "TP53"]]), unknown)
    assert not np.allclose(unknown, model.predict_proba(X))


@pytest.mark.parametrize("kind", [NaiveBayes, TreeAugmentedNB])
def test_with_nothing_known_the_answer_is_the_prior(kind, X, y):
    prior = (y.sum() + 0.5) / (N_ROWS + 1)
    assert_allclose(kind().fit(X, y).predict_proba(X[[]])[:, 1], prior)
    assert_allclose(kind().fit(X * np.nan, y).predict_proba(X)[:, 1], prior)


def test_features_never_seen_together_get_no_arc(X, y):
    in_first_half = X.index < N_ROWS / 2
    halves = pd.concat([X[in_first_half].add_prefix("a_"), X[~in_first_half].add_prefix("b_")])
    arcs = TreeAugmentedNB().fit(halves, y).arcs_
    assert len(arcs) == 4
    assert all(parent[0] == child[0] for parent, child in arcs)


def test_a_pair_seen_in_four_rows_does_not_outweigh_pairs_seen_in_many(y):
    random = np.random.default_rng(2)
    hub = pd.Series(random.integers(2, size=N_ROWS))
    left, right = (hub.where(random.random(N_ROWS) < 0.85, 1 - hub) for _ in range(2))
    left[98:102] = right[98:102] = [0, 1, 0, 1]
    features = pd.DataFrame({"hub": hub, "left": left[:102], "right": right[98:]})
    model = TreeAugmentedNB().fit(features, y.mask((y.index >= 98) & (y.index < 102), True))
    information = model.conditional_mutual_information_
    assert information.loc["left", "right"] > information.loc["hub", "left"]
    assert model.arcs_ == [("hub", "left"), ("hub", "right")]


def test_ties_go_to_earlier_columns(X, y):
    copies = pd.DataFrame(dict.fromkeys("abcd", X["TP53"]))
    assert TreeAugmentedNB().fit(copies, y).arcs_ == [("a", "b"), ("a", "c"), ("a", "d")]
    assert TreeAugmentedNB(root=2).fit(copies, y).arcs_ == [("c", "a"), ("a", "b"), ("a", "d")]


MISTAKES = {
    "one class only": lambda X, y: NaiveBayes().fit(X, y | True),
    "no rows": lambda X, y: NaiveBayes().fit(X[:0], y[:0]),
    "no columns": lambda X, y: NaiveBayes().fit(X[[]], y),
    "NaN for 3 samples": lambda X, y: NaiveBayes().fit(X, y.astype("boolean").mask(y.index < 3)),
    "'TP35' is not a feature. Did you mean 'TP53'": lambda X, y: TreeAugmentedNB("TP35").fit(X, y),
    "'3' is not a feature": lambda X, y: TreeAugmentedNB(root=3).fit(X, y),
    "no feature 'kras'. Did you mean 'KRAS'": lambda X, y: NaiveBayes().fit(X, y).predict(X.assign(kras=1)),
    "'KRAS' appears more than once": lambda X, y: NaiveBayes().fit(X[["KRAS", "KRAS"]], y),
    "must be a number above 0": lambda X, y: NaiveBayes(imaginary_sample_size=0).fit(X, y),
    "'day' holds Timestamp": lambda X, y: NaiveBayes().fit(X.assign(day=pd.Timestamp(2020, 1, 1)), y),
    "'id' has 6,000": lambda X, y: NaiveBayes().fit(pd.DataFrame({"id": range(6000)}), [0, 1] * 3000),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_names_its_cause(X, y, message):
    with pytest.raises(OncohortError, match=message):
        MISTAKES[message](X, y)
