"""Efficient Bayesian discretization as a scikit-learn transformer."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from oncohort.analytics.rules.ebd import CUT_RATE, bin_numbers, optimal_cuts
from oncohort.analytics.rules.inputs import read_samples, read_values
from oncohort.analytics.stats.checks import EstimatorError, require_number
from oncohort.analytics.text.wording import some_of


class EBDiscretizer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Cuts each feature where that best explains the class (Lustgarten et al., BMC Bioinformatics 12, 2011).

    The cuts are the exact optimum. A feature is cut on the samples that have its value.

    Args:
        cut_rate: How many cuts a feature is expected to have before the classes are seen: EBD's lambda.

    Attributes:
        cuts_: Each feature's cuts, by name. The columns of an array are named x0, x1, ...
        scores_: The natural log of each feature's best score.
    """

    def __init__(self, cut_rate: float = CUT_RATE) -> None:
        self.cut_rate = cut_rate

    def fit(self, X: Any, y: Any) -> Self:
        require_number("cut_rate", self.cut_rate)
        samples = read_samples(X, y)
        if samples.states:
            raise EstimatorError(
                f"Only numbers can be cut, and these columns hold text: {some_of(samples.states)}."
            )
        validate_data(self, X, y, skip_check_array=True)
        samples.warn_of_constants()
        self._cuts, scores = optimal_cuts(
            samples.values, samples.labels, len(samples.classes), float(self.cut_rate)
        )
        self.cuts_ = {
            name: [cut for cut in cuts if cut < np.inf]
            for name, cuts in zip(samples.names, self._cuts.tolist(), strict=True)
        }
        self.scores_ = pd.Series(scores, index=samples.names)
        return self

    def transform(self, X: Any) -> NDArray[np.float64]:
        """The bin of each value, from 0; a missing value stays NaN. Features with no cut are dropped."""
        kept = self.get_support()
        values = read_values(X, {})
        validate_data(self, X, reset=False, skip_check_array=True)
        bins = bin_numbers(values[kept], self._cuts[kept]).T
        return np.where(bins < 0, np.nan, bins)

    def get_support(self) -> NDArray[np.bool_]:
        """Whether each feature has a cut."""
        check_is_fitted(self, "cuts_")
        return np.asarray(np.isfinite(self._cuts).any(axis=1))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[Any]:
        return super().get_feature_names_out(input_features)[self.get_support()]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.target_tags.required = True
        return tags
