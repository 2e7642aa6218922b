from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.special import logit
from scipy.stats import beta

from oncohort.analytics import NaiveBayes, OncohortError, TreeAugmentedNB


def patients(n_features, n_rows=300, seed=0):
    random = np.random.default_rng(seed)
    y = pd.Series(random.random(n_rows) < 0.4, name="benefit")
    hidden = random.random(n_rows) < 0.3 + 0.4 * y
    return pd.DataFrame({f"g{i}": hidden ^ (random.random(n_rows) < 0.2) for i in range(n_features)}), y


def log_odds(model, X):
    return logit(model.predict_proba(X)[:, 1])


def test_with_nothing_known_the_interval_is_that_of_the_beta_posterior():
    X, y = patients(3)
    interval = TreeAugmentedNB().fit(X, y).credible_interval(X[[]][:1], level=0.9)
    assert_allclose(interval.iloc[0], beta.interval(0.9, y.sum() + 0.5, (~y).sum() + 0.5), atol=0.003)


def test_intervals_cover_the_truth_as_often_as_they_say():
    # g0 is true in 62% of those who benefit, and in 38% of the rest.
    truth, query = 0.4 * 0.62 / (0.4 * 0.62 + 0.6 * 0.38), pd.DataFrame({"g0": [True]})
    models = [NaiveBayes().fit(*patients(1, seed=seed)) for seed in range(250)]
    intervals = pd.concat(model.credible_interval(query, level=0.8) for model in models)
    assert 0.72 < ((intervals["lower"] < truth) & (truth < intervals["upper"])).mean() < 0.88


def test_a_combination_never_seen_gets_a_wide_finite_interval():
    X, y = patients(2)
    model = TreeAugmentedNB(imaginary_sample_size=1e-3).fit(X.assign(g1=X["g0"]), y)
    lower, upper = model.credible_interval(pd.DataFrame({"g0": [True], "g1": [False]})).iloc[0]
    assert 0 <= lower < 0.4 < upper <= 1


def test_contributions_are_the_mean_change_over_all_orders():
    X, y = patients(4)
    model, row = TreeAugmentedNB().fit(X, y), X[["g0", "g1", "g3"]][:1]
    changes = [
        dict(zip(order, np.diff([log_odds(model, row[list(order[:n])])[0] for n in range(4)]), strict=True))
        for order in permutations(row.columns)
    ]
    assert model.contributions(row).iloc[0].to_dict() == pytest.approx(
        {**pd.DataFrame(changes).mean(), "g2": 0}
    )


@pytest.mark.parametrize("n_features", [5, 15])
def test_contributions_add_up_to_the_prediction(n_features):
    X, y = patients(n_features)
    model, rows = TreeAugmentedNB().fit(X, y), X[10:13]
    parts = model.contributions(rows)
    assert parts.index.equals(rows.index)
    assert_allclose(parts.sum(axis="columns"), log_odds(model, rows) - log_odds(model, rows[[]]))
    assert_allclose(model.contributions(rows, label=False), -parts)


def test_bif_lists_each_table_under_names_that_need_no_quotes():
    X = pd.DataFrame({"age-(years)": ["<65", "<65", ">=65", "<65"], "ALK": False, "KRAS": [0, 1, 1, np.nan]})
    model = TreeAugmentedNB(imaginary_sample_size=8).fit(
        X, pd.Series(["no", "no", "yes", "yes"], name="benefit")
    )
    text = model.to_bif()
    assert "variable age__years_ {\n  type discrete [ 2 ] { lt65, gteq65 };" in text
    assert "probability ( KRAS | benefit, age__years_ ) {\n  (no, lt65) 0.5, 0.5;" in text
    assert f"  (yes, gteq65) {1 / 3}, {2 / 3};" in text
    assert "probability ( benefit ) {\n  table 0.5, 0.5;" in text
    assert "ALK" not in text


def test_a_level_in_percent_and_an_unknown_class_are_refused():
    X, y = patients(2)
    model = NaiveBayes().fit(X, y)
    with pytest.raises(OncohortError, match="between 0 and 1"):
        model.credible_interval(X, level=95)
    with pytest.raises(OncohortError, match="no class 'yes'"):
        model.contributions(X, label="yes")
