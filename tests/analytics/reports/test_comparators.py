import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from oncohort.analytics.reports.immunotherapy.comparators import CoxScreenedLasso, fit_perceptron


@pytest.fixture
def X():
    flags = np.random.default_rng(0).integers(2, size=(400, 3)).astype(float)
    return pd.DataFrame(flags, columns=["STK11", "KRAS", "male"]).assign(TTN=np.nan, ALK=0.0)


def test_the_lasso_keeps_what_shortens_survival_and_scores_it_low(X):
    months = pd.Series(np.random.default_rng(1).exponential(10 / (1 + 3 * X["STK11"])))
    benefit, X = months > 6, X.assign(STK11=X["STK11"].mask(X.index % 10 == 0))
    follow_up = {"months": months.mask(X.index % 7 == 0), "event": np.ones(len(X))}
    model = CoxScreenedLasso(max_p=0.001).fit(X, benefit, **follow_up)
    assert model.screen_.loc["STK11", "coefficient"] == pytest.approx(np.log(4), abs=0.3)
    assert list(model.weights_.index) == ["STK11"]
    assert roc_auc_score(benefit, model.decision_function(X)) > 0.7
    assert not CoxScreenedLasso(max_p=0).fit(X, benefit, **follow_up).decision_function(X).any()


def test_the_perceptron_learns_an_interaction(X):
    benefit = X["STK11"] != X["KRAS"]
    assert fit_perceptron(X[:300], benefit[:300]).score(X[300:], benefit[300:]) == 1
