"""What the estimators are given, checked and turned into arrays."""

import warnings
from collections import Counter
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import check_array, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.wording import counted, some_of

#: Text with more states than this is an ID, or a measurement with a stray word in it.
MAX_STATES = 20


class RuleError(OncohortError, ValueError):
    """Also a ValueError, which is what scikit-learn's tools expect."""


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
        raise RuleError(f"X has more than one column named {some_of(twice)}.")
    y = column_or_1d(y, warn=True)
    check_consistent_length(values.T, y)
    if n_unknown := pd.isna(y).sum():
        raise RuleError(f"y is missing for {counted(n_unknown, 'sample')}. Leave them out.")
    check_classification_targets(y)
    classes, labels = np.unique(y, return_inverse=True)
    if len(classes) < 2:
        raise RuleError(f"y has only one class, '{classes[0]}', so there is nothing to tell apart.")
    return Samples(names, values, states, classes, labels)


def read_values(X: Any, states: dict[str, list[str]]) -> NDArray[np.float64]:
    """A row per column of X. A state that is not among `states` is missing."""
    if isinstance(X, pd.DataFrame):
        if states:
            X = pd.DataFrame({name: _as_numbers(cells, states.get(str(name))) for name, cells in X.items()})
        X = X.to_numpy(dtype=float, na_value=np.nan)
    values = check_array(X, dtype=np.float64, ensure_all_finite=False, input_name="X")
    if np.isinf(values).any():
        raise RuleError("X holds infinity, as from the log of 0. Use NaN for a missing value.")
    return np.ascontiguousarray(values.T)


def column_names(X: Any) -> list[str]:
    return [str(name) for name in X.columns.tolist()] if isinstance(X, pd.DataFrame) else []


def require_number(name: str, value: Any, may_be_zero: bool = False) -> None:
    if not (isinstance(value, Real) and np.isfinite(float(value))) or value < 0 or not (value or may_be_zero):
        raise RuleError(
            f"{name} must be a number {'of 0 or more' if may_be_zero else 'above 0'}, not {value!r}."
        )


def require_count(name: str, value: Any, least: int = 1) -> None:
    if not isinstance(value, Integral) or value < least:
        raise RuleError(f"{name} must be a whole number of {least} or more, not {value!r}.")


def _states_of_text(frame: pd.DataFrame) -> dict[str, list[str]]:
    states = {}
    for name, cells in frame.select_dtypes(exclude=["number", "bool"]).items():
        known = pd.Series(cells.dropna().unique(), dtype=object)
        if (words := known[pd.to_numeric(known, errors="coerce").isna()]).empty:
            continue
        if len(known) > MAX_STATES:
            raise RuleError(
                f"The column '{name}' holds text, such as '{words.iloc[0]}', among {len(known):,} values. "
                f"A measurement must be numbers or NaN, and a category can have {MAX_STATES} states."
            )
        states[str(name)] = sorted(set(map(str, known)))
    return states


def _as_numbers(cells: "pd.Series[Any]", states: list[str] | None) -> NDArray[np.float64]:
    if states is None:
        return cells.to_numpy(dtype=float, na_value=np.nan)
    positions = {state: at for at, state in enumerate(states)}
    return np.array([positions.get(str(cell), np.nan) for cell in cells.tolist()], dtype=float)
