from itertools import combinations, pairwise
from math import exp, lgamma, log

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.utils.estimator_checks import check_estimator

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.rules import BayesianRuleClassifier, EBDiscretizer, ebd
from oncohort.analytics.rules.ebd import optimal_cuts
from oncohort.analytics.rules.screen import open_gaps


def score_of(cuts, values, labels, n_classes):
    """Straight from the definition."""
    distinct, score = sorted(set(values)), 0
    for low, high in pairwise(distinct):
        p = 1 - exp(-0.5 * (high - low) / (distinct[-1] - distinct[0]))
        score += log(p if (low + high) / 2 in cuts else 1 - p)
    for low, high in pairwise([-np.inf, *cuts, np.inf]):
        counts = np.bincount(labels[(low <= values) & (values < high)], minlength=n_classes)
        score += lgamma(n_classes) - lgamma(counts.sum() + n_classes) + sum(lgamma(n + 1) for n in counts)
    return score


@settings(max_examples=150)
@given(
    st.integers(2, 4),
    st.lists(
        st.tuples(st.sampled_from([0, 1, 2, 3, 5, 9, 30, np.nan]), st.integers(0, 3)), min_size=1, max_size=12
    ),
    st.integers(1, 5),
    st.booleans(),
)
def test_cuts_are_the_best_of_all_possible(n_classes, rows, copies, exactly_one):
    values, labels = np.array(rows * copies, float).T
    labels = labels.astype(int) % n_classes
    (cuts,), (score,) = optimal_cuts(np.array([values]), labels, n_classes, 0.5, exactly_one)
    known = values[~np.isnan(values)], labels[~np.isnan(values)], n_classes
    gaps = [(low + high) / 2 for low, high in pairwise(sorted(set(known[0])))]
    sizes = [1] if exactly_one and gaps else range(len(gaps) + 1)
    best = max(score_of(each, *known) for size in sizes for each in combinations(gaps, size))
    assert len(cuts) in sizes
    assert score == pytest.approx(best)
    assert score_of(list(cuts), *known) == pytest.approx(best)


@pytest.mark.parametrize(
    ("n_samples", "n_classes", "rate"), [(31, 2, 0.5), (120, 2, 0.5), (90, 2, 20.0), (900, 2, 0.5)]
)
def test_the_screen_closes_most_gaps_and_changes_no_cut(n_samples, n_classes, rate, monkeypatch):
    random = np.random.default_rng(0)
    labels = np.arange(n_samples) % n_classes
    values = random.normal(size=(60, n_samples)) + np.outer(np.linspace(0, 6, 60), labels)
    values[::3] = values[::3].round(1)
    values[1::4][random.random(values[1::4].shape) < 0.2] = np.nan
    # Even gaps between alternating blocks give many optima that tie.
    values[0] = np.argsort(np.argsort(np.arange(n_samples) // (7 * n_classes) * n_classes + labels))
    cuts, scores = optimal_cuts(values, labels, n_classes, rate)
    assert open_gaps(values, np.argsort(values), labels, n_classes, rate)[2::12].mean() < 0.15

    monkeypatch.setattr(ebd, "open_gaps", lambda values, *_: np.ones(values.shape, bool))
    unscreened_cuts, unscreened_scores = optimal_cuts(values, labels, n_classes, rate)
    np.testing.assert_array_equal(cuts, unscreened_cuts)
    np.testing.assert_allclose(scores, unscreened_scores, atol=1e-10)


def test_transform_keeps_gaps_sends_a_value_on_a_cut_up_and_drops_what_has_no_cut():
    X = pd.DataFrame({"four": np.repeat([1.0, 3, 5, 7], 10), "noise": np.tile(np.arange(10), 4)})
    model = EBDiscretizer().set_output(transform="pandas").fit(X, np.repeat([0, 1, 0, 1], 10))
    assert model.cuts_ == {"four": [2, 4, 6], "noise": []}
    bins = model.transform(pd.DataFrame({"four": [0, 2, 5, 6, np.nan], "noise": 0}))
    pd.testing.assert_frame_equal(bins, pd.DataFrame({"four": [0, 1, 2, 3, np.nan]}))


def test_neighbouring_floats_are_parted():
    X = np.repeat([1, np.nextafter(1, 2)], 10)[:, None]
    y = np.repeat([0, 1], 10)
    assert EBDiscretizer().fit_transform(X, y).ravel().tolist() == y.tolist()


def test_text_is_refused():
    with pytest.raises(OncohortError, match="hold text: stage"):
        EBDiscretizer().fit(pd.DataFrame({"stage": ["I", "II"]}), [0, 1])


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning", "ignore:Left out")
@pytest.mark.parametrize("estimator", [EBDiscretizer(), BayesianRuleClassifier()], ids=repr)
def test_the_estimators_pass_the_checks_of_scikit_learn(estimator):
    results = check_estimator(estimator, on_fail=None)
    assert {each["check_name"]: each["exception"] for each in results if each["status"] == "failed"} == {}
