"""A normal model of the inputs themselves, which says what the known ones suggest for those unknown."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from oncohort.analytics.models.patient.features import Feature
from oncohort.analytics.stats import Floats

#: The weight, in patients, of a feature's typical values, and of the belief that features are unrelated.
TYPICAL_WEIGHT, UNRELATED_WEIGHT = 5, 50
#: A measurement further from its mean counts as this many standard deviations.
FURTHEST = 4
_LEAST_EIGENVALUE = 0.1


@dataclass(frozen=True, eq=False)
class Pattern:
    """The rows that know the same inputs."""

    rows: NDArray[np.intp]
    is_known: NDArray[np.bool_]
    #: The expected value of every input is the known ones times this.
    regression: Floats


@dataclass(frozen=True, eq=False)
class InputModel:
    mean: Floats
    sd: Floats
    #: How many standard deviations from its mean each input can be.
    reach: Floats
    correlation: Floats

    @classmethod
    def learn(cls, matrix: Floats, features: list[Feature], shifts: Floats | float = 0) -> "InputModel":
        """The model of `matrix - shifts`."""
        is_known = ~np.isnan(matrix)
        is_flag = np.isin(np.nan_to_num(matrix), [0, 1]).all(axis=0) & is_known.any(axis=0)
        is_flag |= np.array([each.states is not None for each in features], dtype=bool)
        matrix = matrix - shifts
        typical = np.array([each.typical or (0, 0) for each in features], dtype=float).reshape(-1, 2)
        weight = TYPICAL_WEIGHT * (typical[:, 1] > 0)
        n = np.maximum(is_known.sum(axis=0) + weight, 1)
        mean = (np.nansum(matrix, axis=0) + weight * typical[:, 0]) / n
        variance = (np.nansum((matrix - mean) ** 2, axis=0) + weight * typical[:, 1] ** 2) / n
        sd = np.where(variance > 1e-12, variance, 1) ** 0.5
        reach = np.where(is_flag, 1 / sd, FURTHEST)

        scores = np.nan_to_num(((matrix - mean) / sd).clip(-reach, reach))
        correlation = scores.T @ scores / (is_known.T.astype(float) @ is_known + UNRELATED_WEIGHT)
        np.fill_diagonal(correlation, 1)
        # Pairs that are known in different patients need not fit together.
        values, vectors = np.linalg.eigh(correlation)
        return cls(mean, sd, reach, (vectors * values.clip(_LEAST_EIGENVALUE)) @ vectors.T)

    def to_stored(self) -> dict[str, Any]:
        arrays = {"mean": self.mean, "sd": self.sd, "reach": self.reach, "correlation": self.correlation}
        return {key: values.tolist() for key, values in arrays.items()}

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> "InputModel":
        mean, sd, reach = (np.array(stored[key]) for key in ("mean", "sd", "reach"))
        return cls(mean, sd, reach, np.reshape(stored["correlation"], (len(sd), len(sd))))

    def expect(self, matrix: Floats) -> tuple[Floats, list[Pattern]]:
        """Each input in standard deviations, an unknown one at what the row's known ones suggest."""
        scores = ((matrix - self.mean) / self.sd).clip(-self.reach, self.reach)
        patterns = list(self._patterns(~np.isnan(matrix)))
        for pattern in patterns:
            scores[pattern.rows] = scores[np.ix_(pattern.rows, pattern.is_known)] @ pattern.regression
        return scores, patterns

    def unknown_variance(self, patterns: list[Pattern], weights: Floats) -> Floats:
        """For each row, the variance of a weighted sum of the inputs that remains, given the known ones."""
        variance = np.empty(sum(len(pattern.rows) for pattern in patterns))
        with_sum = self.correlation @ weights
        for pattern in patterns:
            variance[pattern.rows] = (
                weights @ with_sum - with_sum[pattern.is_known] @ pattern.regression @ weights
            )
        return variance

    def _patterns(self, is_known: NDArray[np.bool_]) -> Iterator[Pattern]:
        codes, _ = pd.factorize(
            np.array([row.tobytes() for row in np.packbits(is_known, axis=1)], dtype=object)
        )
        in_order = np.argsort(codes, kind="stable")
        for rows in np.split(in_order, np.cumsum(np.bincount(codes)))[:-1]:
            known = is_known[rows[0]]
            yield Pattern(
                rows, known, np.linalg.solve(self.correlation[np.ix_(known, known)], self.correlation[known])
            )
