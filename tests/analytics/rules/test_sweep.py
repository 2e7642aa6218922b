import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm
from sklearn.metrics import roc_auc_score

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.rules import BayesianRuleClassifier, sweep_prior
from oncohort.analytics.rules.folds import deal_folds
from oncohort.analytics.rules.inputs import read_samples
from oncohort.analytics.stats.multiclass import grouped_auc, multiclass_auc


def table(n=60, n_genes=200, shift=0.0, n_classes=2):
    y = np.arange(n) % n_classes
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(n, n_genes))).add_prefix("G")
    return X.assign(G0=X["G0"] + shift * y), y


def test_a_true_prior_leads_to_the_true_model_and_nested_folds_find_that_out():
    X, y = table(shift=1.5, n_genes=500)
    model = BayesianRuleClassifier(["G0"], X.columns[1:])
    sweep = sweep_prior(model, X, y, prior_weights=[30, 0], n_folds=5, n_repeats=2, truth=["G0"], nested=True)
    plain, informed = sweep.strengths.to_dict("records")
    assert plain["edit_distance"] > 1
    assert (informed["edit_distance"], informed["prior_frequency"], informed["mean_parents"]) == (0, 1, 1)
    assert sweep.genes.query("prior_weight == 30").values.tolist() == [[30, "G0", 1]]
    assert sweep.best_prior_weight == 30
    assert plain["auc"] < sweep.methods.at[0, "auc"]


def test_a_fold_is_the_model_fitted_without_its_patients():
    X, y = table(shift=1)
    patients, model = np.arange(60) // 2, BayesianRuleClassifier(["G5"], prior_weight=4)
    sweep = sweep_prior(model, X, y, patients, prior_weights=[0, 4], n_folds=3, n_repeats=1, seed=7)
    is_out = deal_folds(read_samples(X, y), patients, 3, np.random.default_rng(7)) == 0
    expected = model.fit(X[~is_out], y[~is_out]).predict_proba(X[is_out])
    assert sweep.held_out[4][is_out].to_numpy() == pytest.approx(expected)


def test_noise_measured_thrice_is_learned_only_if_patients_are_ignored():
    X, y = table(n=40, n_genes=1000)
    patients = np.repeat(np.arange(40), 3)
    arguments = BayesianRuleClassifier(), X.iloc[patients], y[patients]
    grouped, leaky = (
        sweep_prior(*arguments, groups, prior_weights=[0], n_repeats=1).strengths.iloc[0]
        for groups in (patients, None)
    )
    assert grouped["lower"] < 0.5 < grouped["upper"]
    assert leaky["auc"] > 0.9


@pytest.mark.parametrize("n_classes", [2, 3])
def test_comparators_learn_and_threads_change_nothing(n_classes):
    X, y = table(n_genes=6, shift=4, n_classes=n_classes)
    X.iloc[::7, :2] = np.nan
    one, two = (
        sweep_prior(BayesianRuleClassifier(), X, y, n_folds=2, n_repeats=1, compare=True, n_jobs=n).methods
        for n in (1, 2)
    )
    pd.testing.assert_frame_equal(one, two)
    assert len(one) == 5
    assert one["auc"].min() > 0.75


def test_a_class_too_small_for_the_folds_is_named():
    X, _ = table()
    with pytest.raises(OncohortError, match="'rare' has samples from 4 patients, too few for 10 folds"):
        sweep_prior(BayesianRuleClassifier(), X, ["rare"] * 12 + ["common"] * 48, np.arange(60) // 3)


@given(st.lists(st.tuples(st.integers(0, 14), st.booleans()), min_size=10, max_size=50), st.integers(2, 5))
def test_folds_keep_patients_whole_and_spread_each_class(rows, n_folds):
    groups, y = np.array([*rows, (0, False), (1, True)]).T
    folds = deal_folds(read_samples(np.zeros((len(y), 1)), y), groups, n_folds, np.random.default_rng(0))
    assert pd.Series(folds).groupby(groups).nunique().max() == 1
    if min(len(set(groups[y == label])) for label in (0, 1)) >= n_folds:
        assert pd.Series(folds).groupby(y).nunique().tolist() == [n_folds, n_folds]


def test_copies_of_a_sample_do_not_narrow_the_interval():
    y = np.arange(90) % 3
    scores = np.random.default_rng(0).dirichlet([1, 1, 1], 90).round(1) + 0.3 * np.eye(3)[y]
    once = grouped_auc(y, scores[None], np.arange(90))
    assert once[0] == pytest.approx(roc_auc_score(np.eye(3)[y], scores.round(9)))
    copies = np.repeat(np.arange(90), 4)
    assert grouped_auc(y[copies], scores[None, copies], copies) == pytest.approx(once, abs=0.02)
    assert grouped_auc(y, np.eye(3)[None, y], np.arange(90))[1] < 0.97


def test_the_true_model_is_not_marked_down_for_its_ties():
    """Each fold's model gives two probabilities, which differ a little from those of the other folds."""
    random = np.random.default_rng(0)
    marker = np.arange(100) % 2
    y = np.where(np.arange(100) < 10, 1 - marker, marker)
    X = pd.DataFrame(random.integers(2, size=(100, 200))).add_prefix("G").assign(G0=marker)
    model = BayesianRuleClassifier(["G0"], X.columns[1:], cuts={name: [0.5] for name in X})
    sweep = sweep_prior(model, X, y, prior_weights=[0, 20], n_repeats=2, truth=["G0"])
    true_model = sweep.strengths.iloc[1]
    assert true_model["edit_distance"] == 0
    assert true_model["auc"] == true_model["mean_fold_auc"] == pytest.approx(roc_auc_score(y, marker))
    assert true_model["lower"] < 0.9 < true_model["upper"]
    assert roc_auc_score(y, sweep.held_out[20][1]) < 0.87


def test_samples_are_compared_only_with_those_of_their_fold():
    y, folds = np.tile([0, 0, 1, 1], 2), np.repeat([0, 1], 4)
    shifted = np.array([0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8])
    scores = np.column_stack([1 - shifted, shifted])
    assert (multiclass_auc(y, scores), multiclass_auc(y, scores, folds)) == (0.75, 1)
    # A fold with one class has no pair to compare.
    assert multiclass_auc(y, scores, np.array([0, 2, 0, 0, 1, 1, 1, 1])) == 1


@pytest.mark.parametrize("per_class", [1, 6])
def test_the_interval_within_small_folds_covers_the_truth(per_class):
    random, y = np.random.default_rng(0), np.tile([0, 1], 5 * per_class)
    patients, n_covered = np.arange(len(y)), 0
    for _ in range(100):
        score = random.normal(size=len(y)) + y
        scores, folds = np.column_stack([-score, score])[None], patients[None] // (2 * per_class)
        _, lower, upper = grouped_auc(y, scores, patients, folds)
        n_covered += lower < norm.cdf(0.5**0.5) < upper
    assert n_covered >= 90
