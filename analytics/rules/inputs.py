"""What the estimators are given, checked and turned into arrays."""

import warnings
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import check_array, check_consistent_length

from oncohort.analytics.stats.checks import EstimatorError, as_labels
from oncohort.analytics.text.wording import counted, some_of

#: Text with more states than this is an ID, or a measurement with a stray word in it.
MAX_STATES = 20


@dataclass(frozen=True, eq=False)
class Samples:
    """Labelled samples. `values` has a row per feature; a category is its position among `states`."""

    names: list[str]
    values: NDArray[np.float64]
    states: dict[str, list[str]]
    classes: NDArray[Any]
    labels: NDArray[np.intp]

    def take(self, rows: NDArray[np.intp]) -> "Samples":
        return replace(self, values=self.values.take(rows, axis=1), labels=self.labels[rows])

    def is_constant(self) -> NDArray[np.bool_]:
        return ~(np.fmax.reduce(self.values, axis=1) > np.fmin.reduce(self.values, axis=1))

    def warn_of_constants(self) -> None:
        if constant := [self.names[at] for at in np.flatnonzero(self.is_constant())]:
            message = f"Left out {counted(len(constant), 'constant or empty column')}: {some_of(constant)}."
            warnings.warn(message, stacklevel=3)


def read_samples(X: Any, y: Any) -> Samples:
    states = _states_of_text(X) if isinstance(X, pd.DataFrame) else {}
    values = read_values(X, states)
    names = column_names(X) or [f"x{at}" for at in range(len(values))]
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise EstimatorError(f"X has more than one column named {some_of(twice)}.")
    check_consistent_length(values.T, y := as_labels(y))
    classes, labels = np.unique(y, return_inverse=True)
    if len(classes) < 2:
        raise EstimatorError(f"y has only one class, '{classes[0]}', so there is nothing to tell apart.")
    return Samples(names, values, states, classes, labels)


def read_values(X: Any, states: dict[str, list[str]]) -> NDArray[np.float64]:
    """A row per column of X. A state that is not among `states` is missing."""
    if isinstance(X, pd.DataFrame):
        X = _as_numbers(X, states)
    values = check_array(X, dtype=np.float64, ensure_all_finite=False, input_name="X")
    if np.isinf(values).any():
        raise EstimatorError("X holds infinity, as from the log of 0. Use NaN for a missing value.")
    return np.ascontiguousarray(values.T)


def column_names(X: Any) -> list[str]:
    return [str(name) for name in X.columns.tolist()] if isinstance(X, pd.DataFrame) else []


def _text_columns(frame: pd.DataFrame) -> dict[int, NDArray[Any]]:
    """By position, the cells of each column whose type is not that of numbers."""
    is_numeric = {dtype: pd.api.types.is_numeric_dtype(dtype) for dtype in set(frame.dtypes)}
    positions = [at for at, dtype in enumerate(frame.dtypes) if not is_numeric[dtype]]
    cells = frame.iloc[:, positions].to_numpy(dtype=object, copy=True)
    cells[pd.isna(cells)] = None
    return dict(zip(positions, cells.T, strict=True))


def _states_of_text(frame: pd.DataFrame) -> dict[str, list[str]]:
    states = {}
    for at, cells in _text_columns(frame).items():
        known = np.array([cell for cell in dict.fromkeys(cells) if cell is not None], object)
        if not len(words := known[pd.isna(pd.to_numeric(known, errors="coerce"))]):
            continue
        if len(known) > MAX_STATES:
            raise EstimatorError(
                f"The column '{frame.columns[at]}' holds text, such as '{words[0]}', among {len(known):,} "
                f"values. A measurement must be numbers or NaN, and a category can have {MAX_STATES} states."
            )
        states[str(frame.columns[at])] = sorted(set(map(str, known)))
    return states


def _as_numbers(frame: pd.DataFrame, states: dict[str, list[str]]) -> NDArray[np.float64]:
    if not (texts := _text_columns(frame)) and not states:
        return frame.to_numpy(dtype=float, na_value=np.nan)
    values, names = np.empty(frame.shape), column_names(frame)
    numeric = [at for at in range(len(names)) if at not in texts]
    values[:, numeric] = frame.iloc[:, numeric].to_numpy(dtype=float, na_value=np.nan)
    for at, name in enumerate(names):
        if name in states:
            positions = {state: position for position, state in enumerate(states[name])}
            cells = texts[at] if at in texts else frame.iloc[:, at]
            values[:, at] = [positions.get(str(cell), np.nan) for cell in cells]
        elif at in texts:
            try:
                values[:, at] = texts[at].astype(float)
            except ValueError as error:
                raise EstimatorError(f"The column '{name}' must be numbers or NaN ({error}).") from None
    return values
