"""From users' tables to integer codes, and checks of their settings."""

from collections.abc import Iterable, Sequence, Sized
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import check_array

from oncohort.analytics.errors import did_you_mean
from oncohort.analytics.stats.checks import EstimatorError
from oncohort.analytics.stats.shapley import UNKNOWN

#: True, 1 and 1.0 are one state, so a column keeps its meaning when a gap turns it into floats.
State = str | float


def as_frame(X: Any) -> pd.DataFrame:
    """A frame as it is, or any other table as a frame whose columns are numbered."""
    if not isinstance(X, pd.DataFrame):
        # NumPy would turn the numbers and NaNs of a mixed list into text.
        dtype = object if isinstance(X, list | tuple) else None
        return pd.DataFrame(check_array(X, dtype=dtype, ensure_all_finite=False))
    if X.columns.has_duplicates:
        raise EstimatorError(f"Column '{X.columns[X.columns.duplicated()][0]}' appears more than once.")
    return X


def has_names(frame: pd.DataFrame) -> bool:
    return all(isinstance(name, str) for name in frame.columns.tolist())


def column_names(frame: pd.DataFrame) -> list[str]:
    return frame.columns.tolist() if has_names(frame) else [f"x{i}" for i in range(frame.shape[1])]


def check_classes(classes: Sized) -> None:
    if len(classes) < 2:
        found = "one class only" if len(classes) else "no rows"
        raise EstimatorError(f"A classifier needs at least two classes, and it would have {found}.")


def check_choice(name: str, value: Any, choices: list[str]) -> None:
    if value not in choices:
        listed = " or ".join(map(repr, choices))
        raise EstimatorError(
            f"The {name} must be {listed}, not {value!r}.{did_you_mean(str(value), choices)}"
        )


def in_order(states: Iterable[State]) -> list[State]:
    return sorted(set(states), key=lambda state: (isinstance(state, str), state))


def encode_features(
    frame: pd.DataFrame, states: Sequence[list[State]] | None = None
) -> tuple[NDArray[np.int32], list[list[State]]]:
    """Each cell's position among its column's states, or UNKNOWN; and the states.

    Unless they are given, the states are those observed, in an order that does not depend on the rows'.
    """
    codes, found = np.empty(frame.shape, dtype=np.int32, order="F"), []
    for feature, column in enumerate(_columns(frame)):
        cells, distinct = pd.factorize(column)
        values = [value.item() if isinstance(value, np.generic) else value for value in distinct.tolist()]
        if states is None and (
            odd := [value for value in values if not isinstance(value, str | int | float)]
        ):
            raise EstimatorError(f"Column '{frame.columns[feature]}' holds {odd[0]!r}, not text or a number.")
        found.append(in_order(values) if states is None else states[feature])
        positions = {state: position for position, state in enumerate(found[-1])}
        # A missing cell is factorized as -1, which picks the last entry.
        lookup = [*(positions.get(value, UNKNOWN) for value in values), UNKNOWN]
        codes[:, feature] = np.array(lookup, dtype=np.int32).take(cells)
    return codes, found


def _columns(frame: pd.DataFrame) -> Iterable[Any]:
    # On a small cohort, making a Series of each column would take longer than the fit.
    if set(frame.dtypes) == {np.dtype(float)}:
        return frame.to_numpy().T
    return (column.array for _, column in frame.items())


def distinct_rows(codes: NDArray[np.int32]) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
    """Each different row once, and every row's position among those. `np.unique` sorts, far more slowly."""
    keys, n_keys = np.zeros(len(codes), dtype=np.int64), 1
    for column in codes.T:
        n_values = int(column.max(initial=UNKNOWN)) + 2
        if n_keys * n_values > 2**62:
            keys, n_keys = pd.factorize(keys)[0], len(keys)
        keys *= n_values
        keys += column
        n_keys *= n_values
    position, distinct = pd.factorize(keys)
    example = np.empty(len(distinct), dtype=np.intp)
    example[position] = np.arange(len(codes))
    return codes.T.take(example, axis=1).T, position
