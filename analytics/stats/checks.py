"""Checks of what a scikit-learn estimator is given."""

from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import assert_all_finite, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.text.wording import counted


class EstimatorError(OncohortError, ValueError):
    """Data or settings that an estimator cannot use. Also a ValueError, which scikit-learn expects."""


def as_labels(y: Any) -> NDArray[Any]:
    labels = column_or_1d(y.to_numpy() if isinstance(y, pd.Series) else y, warn=True)
    if n_unknown := pd.isna(labels).sum():
        raise EstimatorError(f"Input y contains NaN for {counted(n_unknown, 'sample')}. Leave them out.")
    if labels.dtype == object:
        labels = np.array(labels.tolist())
    assert_all_finite(labels, input_name="y")
    check_classification_targets(labels)
    return labels


def require_number(name: str, value: Any, may_be_zero: bool = False) -> None:
    if not (isinstance(value, Real) and 0 <= float(value) < np.inf and (value or may_be_zero)):
        raise EstimatorError(
            f"{name} must be a number {'of 0 or more' if may_be_zero else 'above 0'}, not {value!r}."
        )


def require_count(name: str, value: Any, least: int = 1) -> int:
    if not isinstance(value, Integral) or int(value) < least:
        raise EstimatorError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    return int(value)
