"""What Hozumi and Shimizu compare their networks with. Both take frames of numbers, with NaN for unknown."""

import warnings
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LassoCV
from sklearn.model_selection import KFold
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.utils.validation import check_is_fitted

from oncohort.analytics.survival import cox_regression

N_FOLDS = 10


class CoxScreenedLasso(BaseEstimator):
    """A score from the features that predict survival one by one (the paper credits Ouyang et al.).

    Each feature that passes is multiplied by its Cox coefficient, and a cross-validated Lasso weighs these
    terms against the outcome. An unknown takes the training mean. If none passes, everyone scores alike.

    Args:
        max_p: A feature passes if the p-value of its own Cox model is below this.

    Attributes:
        screen_: By feature, its Cox `coefficient` and `p`; NaN where there is no estimate.
        weights_: Of the features that passed, in the score.
    """

    def __init__(self, max_p: float = 0.05) -> None:
        self.max_p = max_p

    def fit(self, X: pd.DataFrame, y: ArrayLike, *, months: ArrayLike, event: ArrayLike) -> Self:
        """Rows without follow-up are left out of the screen, but not of the Lasso."""
        follow_up = pd.DataFrame({"months": np.asarray(months), "event": np.asarray(event)}, index=X.index)
        found = [_univariate_cox(column, follow_up) for _, column in X.items()]
        self.screen_ = pd.DataFrame(found, index=X.columns, columns=["coefficient", "p"])
        self.weights_ = self.screen_.loc[self.screen_["p"] < self.max_p, "coefficient"]
        self.means_ = X[self.weights_.index].mean()
        if len(self.weights_):
            lasso = LassoCV(alphas=20, cv=KFold(min(N_FOLDS, len(X)), shuffle=True, random_state=0))
            self.weights_ *= lasso.fit(self._terms(X), np.asarray(y, dtype=float)).coef_
        return self

    def decision_function(self, X: pd.DataFrame) -> NDArray[np.float64]:
        """Higher where the outcome is more likely."""
        check_is_fitted(self)
        return self._terms(X).sum(axis=1)

    def _terms(self, X: pd.DataFrame) -> NDArray[np.float64]:
        return ((X[self.means_.index] - self.means_).fillna(0) * self.weights_).to_numpy(dtype=float)


def fit_perceptron(X: pd.DataFrame, y: ArrayLike, random_state: int = 0) -> Pipeline:
    """A multilayer perceptron of 16 and 8 hidden units, with unknowns at the training mean.

    The paper's text gives no architecture. As its training AUCs imply, nothing holds this one back.
    """
    network = MLPClassifier((16, 8), solver="lbfgs", max_iter=100, random_state=random_state)
    with warnings.catch_warnings():
        # It has a fixed number of steps, and need not converge.
        warnings.simplefilter("ignore", ConvergenceWarning)
        return make_pipeline(SimpleImputer(keep_empty_features=True), network).fit(X, np.asarray(y))


def _univariate_cox(feature: pd.Series, follow_up: pd.DataFrame) -> tuple[float, float]:
    known = follow_up.assign(value=feature).dropna()
    if known["value"].nunique() < 2 or not known["event"].any():
        return np.nan, np.nan
    estimate = cox_regression(known["months"], known["event"], known[["value"]]).estimates.iloc[0]
    return estimate["coefficient"], estimate["p"]
