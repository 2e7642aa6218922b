"""From users' tables to integer codes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import assert_all_finite, check_array, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from oncohort.analytics.errors import OncohortError

#: True, 1 and 1.0 are one state, so a column keeps its meaning when a gap turns it into floats.
State = str | float
UNKNOWN = -1


class NetworkError(OncohortError, ValueError):
    """Data or settings that a network cannot use. Also a ValueError, which scikit-learn expects."""


def as_frame(X: Any) -> pd.DataFrame:
    """A frame as it is, or any other table as a frame whose columns are numbered."""
    if not isinstance(X, pd.DataFrame):
        # NumPy would turn the numbers and NaNs of a mixed list into text.
        dtype = object if isinstance(X, list | tuple) else None
        return pd.DataFrame(check_array(X, dtype=dtype, ensure_all_finite=False))
    if X.columns.has_duplicates:
        raise NetworkError(f"Column '{X.columns[X.columns.duplicated()][0]}' appears more than once.")
    return X


def has_names(frame: pd.DataFrame) -> bool:
    return all(isinstance(name, str) for name in frame.columns)


def encode_labels(y: Any) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """The classes in order, and each row's position among them."""
    labels = column_or_1d(y.to_numpy() if isinstance(y, pd.Series) else y, warn=True)
    if n_unknown := pd.isna(labels).sum():
        raise NetworkError(f"Input y contains NaN: {n_unknown} rows have no class. Leave them out to fit.")
    if labels.dtype == object:
        labels = np.array(labels.tolist())
    assert_all_finite(labels, input_name="y")
    check_classification_targets(labels)
    classes, codes = np.unique(labels, return_inverse=True)
    if len(classes) < 2:
        found = "one class only" if len(classes) else "no rows"
        raise NetworkError(f"A classifier needs at least two classes, and y has {found}.")
    return classes, codes


def observed_states(column: pd.Series) -> list[State]:
    """A column's known values as plain Python ones, in an order that does not depend on the rows'."""
    distinct = column.dropna().drop_duplicates().tolist()
    states = [value.item() if isinstance(value, np.generic) else value for value in distinct]
    for state in states:
        if not isinstance(state, str | int | float):
            raise NetworkError(f"Column '{column.name}' holds {state!r}, which is not text or a number.")
    return sorted(states, key=lambda state: (isinstance(state, str), state))


def encode_features(frame: pd.DataFrame, states: Sequence[Sequence[State]]) -> NDArray[np.int32]:
    """Each cell's position among its column's states; UNKNOWN if it is missing or not one of them."""
    codes = np.empty(frame.shape, dtype=np.int32, order="F")
    for feature, (_, column) in enumerate(frame.items()):
        positions = {state: position for position, state in enumerate(states[feature])}
        cells, distinct = pd.factorize(column)
        # A missing cell is factorized as -1, which picks the last entry.
        lookup = np.array([*(positions.get(value, UNKNOWN) for value in distinct.tolist()), UNKNOWN])
        codes[:, feature] = lookup[cells]
    return codes
