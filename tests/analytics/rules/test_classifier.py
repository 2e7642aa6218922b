import json
from math import lgamma

import numpy as np
import pandas as pd
import pytest

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.rules import BayesianRuleClassifier
from oncohort.analytics.rules.rule_set import RuleSet


def table(n=90, n_classes=2, seed=0):
    """STRONG and WEAK rise with the class."""
    y = np.arange(n) % n_classes
    X = pd.DataFrame(np.random.default_rng(seed).normal(size=(n, 4)), columns=["STRONG", "WEAK", "N1", "N2"])
    return X.assign(STRONG=X["STRONG"] + 2.5 * y, WEAK=X["WEAK"] + 1.5 * y), y


def counted(counts):
    """Samples from {(A, B): (number of 'no', number of 'yes')}."""
    rows = [
        (*key, label)
        for key, ns in counts.items()
        for label, n in zip(["no", "yes"], ns, strict=True)
        for _ in range(n)
    ]
    frame = pd.DataFrame(rows, columns=["A", "B", "y"])
    return frame[["A", "B"]], frame["y"]


@pytest.mark.parametrize(("n", "n_classes"), [(90, 2), (90, 3), (5000, 2)])
def test_the_score_is_bdeu_plus_the_weighted_prior(n, n_classes):
    X, y = table(n, n_classes)
    model = BayesianRuleClassifier(["WEAK"], ["STRONG"], prior_weight=3, weights={"WEAK": 4}).fit(X, y)
    assert {*model.parents_} == {"STRONG", "WEAK"}
    a = 1 / np.prod([len(cuts) + 1 for cuts in model.cuts_.values()])
    counts = pd.crosstab([np.digitize(X[gene], cuts) for gene, cuts in model.cuts_.items()], y).to_numpy()
    bdeu = sum(lgamma(a) - lgamma(a + total) for total in counts.sum(axis=1))
    bdeu += sum(lgamma(a / n_classes + count) - lgamma(a / n_classes) for count in counts.ravel())
    assert model.log_score_ == pytest.approx(bdeu + 3 * (4 - 1))
    assert model.score(*table(500, n_classes, seed=1)) > 0.75


def test_rules_read_as_ranges_and_unseen_combinations_have_no_evidence():
    X, y = counted({(1, 1): (20, 1), (1, 3): (0, 12), (3, 3): (2, 2)})
    model = BayesianRuleClassifier(["A", "B"], prior_weight=9, cuts={"A": [2], "B": [2]}).fit(X, y)
    assert model.rules_[["conditions", "predicted", "n_supporting", "n_contradicting"]].values.tolist() == [
        ["B < 2 and A < 2", "no", 20, 1],
        ["B ≥ 2 and A < 2", "yes", 12, 0],
        ["B ≥ 2 and A ≥ 2", "undecided", 2, 2],
        ["otherwise (1 combination)", "no evidence", 0, 0],
    ]
    assert model.rules_.at[1, "posterior"] == pytest.approx((20 + 1 / 8) / (21 + 1 / 4))
    unseen = pd.DataFrame({"B": [1], "A": [3]}, index=["new"])
    assert model.predict_proba(unseen).tolist() == [[0.5, 0.5]]
    assert model.explain(unseen).at["new", "predicted"] == "no evidence"


def test_a_missing_value_is_summed_out():
    X, y = counted({(1, 1): (20, 1), (1, 3): (0, 12), (3, 3): (2, 2)})
    model = BayesianRuleClassifier(["A", "B"], prior_weight=9, cuts={"A": [2], "B": [2]}).fit(X, y)
    known = model.predict_proba(pd.DataFrame({"A": 1, "B": [1, 3]}))
    gaps = model.predict_proba(pd.DataFrame({"A": [1, None], "B": pd.NA}))
    assert gaps[0] == pytest.approx(np.average(known, axis=0, weights=[21.25, 12.25]))
    assert gaps[1] == pytest.approx([22.5 / 38, 15.5 / 38])


def test_a_feature_gains_nothing_from_being_mostly_missing():
    X, y = table()
    X["SPARSE"] = np.where(np.arange(len(y)) < 12, y, np.nan)
    assert BayesianRuleClassifier().fit(X, y).parents_[0] == "STRONG"


def test_noise_gives_no_parents_until_the_prior_brings_back_a_feature_without_cuts():
    X, y = table()
    X = X[["N1", "N2"]]
    model = BayesianRuleClassifier(["N1"], prior_weight=0).fit(X, y)
    assert model.rules_["conditions"].tolist() == ["always"]
    assert (model.predict_proba(X) == 0.5).all()
    assert model.set_params(prior_weight=10).fit(X, y).parents_ == ["N1"]


def test_copies_of_a_perfect_separator_give_two_rules_in_any_column_order():
    y = np.arange(41) % 2
    X = pd.DataFrame({name: y + np.linspace(0, 0.5, 41) for name in "DCBAEFGH"})
    for frame in (X, X.iloc[:, ::-1]):
        model = BayesianRuleClassifier().fit(frame, y)
        assert (model.parents_, len(model.rules_)) == (["A"], 2)


def test_discovery_and_the_limit_on_parents():
    X, y = table()
    model = BayesianRuleClassifier("STRONG", prior_weight=50, max_parents=1)
    assert model.fit(X, y).parents_ == ["STRONG"]
    assert model.set_params(discovery=True).fit(X, y).parents_ == ["WEAK"]


def test_a_beam_finds_the_pair_that_the_greedy_search_misses():
    random = np.random.default_rng(0)
    a, b = random.random((2, 400)) < 0.5
    y = a & b
    X = pd.DataFrame({"A": a, "B": b, "DECOY": y ^ (random.random(400) < 0.07)})
    greedy, beam = (BayesianRuleClassifier(max_parents=2, beam_width=width).fit(X, y) for width in (1, 3))
    assert greedy.parents_[0] == "DECOY"
    assert sorted(beam.parents_) == ["A", "B"]
    assert beam.log_score_ > greedy.log_score_


def test_text_is_a_category_and_rules_survive_json():
    X, y = counted({("low", 1): (15, 1), ("high", 1): (1, 14), ("mid", 2): (9, 0)})
    model = BayesianRuleClassifier(cuts={"B": []}).fit(X, y)
    assert model.explain(pd.DataFrame({"A": ["high", "new"]}))["conditions"].tolist() == [
        "A = high",
        "always",
    ]
    stored = RuleSet.from_dict(json.loads(json.dumps(model.rule_set_.to_dict())))
    pd.testing.assert_frame_equal(stored.table(), model.rules_)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"expected": ["STRONK"]}, "names STRONK.*Did you mean 'STRONG'"),
        ({"expected": ["FLAT"]}, "constant or empty: FLAT"),
        ({"expected": ["N1"], "unwanted": ["N1"]}, "both expected and unwanted: N1"),
        ({"weights": {"N1": 2}}, "neither expected nor unwanted"),
        ({"cuts": {"N1": ["high"]}}, "N1 cannot be cut"),
        ({"prior_weight": -1}, "prior_weight must be a number of 0 or more"),
        ({"max_parents": 0}, "max_parents must be a whole number"),
    ],
)
def test_bad_parameters_are_named(parameters, message):
    X, y = table()
    with pytest.raises(OncohortError, match=message):
        BayesianRuleClassifier(**parameters).fit(X.assign(FLAT=1), y)


def test_bad_data_is_named():
    X, y = table()
    with pytest.warns(UserWarning, match="1 constant or empty column: FLAT"):
        model = BayesianRuleClassifier().fit(X.assign(FLAT=1), y)
    with pytest.raises(OncohortError, match="needs one column for STRONG"):
        model.predict(X.drop(columns="STRONG"))
    with pytest.raises(OncohortError, match="'N1' holds text, such as 'n/a'"):
        model.fit(X.assign(N1=["n/a", *X["N1"][1:]]), y)
    with pytest.raises(OncohortError, match="y contains NaN for 1 sample"):
        model.fit(X, [np.nan, *y[1:]])
