"""Logistic regression, as R's `glm` gives it, with an intercept for each stratum."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit, logit

from oncohort.analytics.stats import Floats
from oncohort.analytics.stats.fitting import distinct
from oncohort.analytics.stats.significance import ChiSquare
from oncohort.analytics.stats.terms import Terms, estimate_cautions

#: In smaller strata, an intercept for each pushes the odds ratios away from 1.
MIN_MEAN_STRATUM = 20
_MOST_STEPS = 200


class YesOrNo:
    """Whether each person had the outcome, and the number of their stratum.

    With `trials`, a row stands for that many persons, and `event` counts those of them who had it.
    """

    def __init__(
        self, event: NDArray[Any], stratum: NDArray[np.intp] | None = None, trials: NDArray[Any] | None = None
    ) -> None:
        self.event, self.trials = event, np.ones(len(event)) if trials is None else trials
        self.stratum = np.zeros(len(event), dtype=np.intp) if stratum is None else stratum
        self.sizes, self.n_events = np.bincount(self.stratum, trials), np.bincount(self.stratum, event)
        #: A stratum in which all have the same outcome says nothing about any ratio.
        self.is_mixed = (self.n_events > 0) & (self.n_events < self.sizes)

    def merged(
        self, positions: NDArray[np.intp], kinds: NDArray[np.intp] | None
    ) -> tuple["YesOrNo", NDArray[np.intp]]:
        event, stratum = self.event[positions], self.stratum[positions]
        if kinds is None or kinds.max() * len(self.sizes) > len(kinds):
            return YesOrNo(event, stratum), np.arange(len(positions))
        examples, rows = distinct(kinds * len(self.sizes) + stratum)
        return YesOrNo(np.bincount(rows, event), stratum[examples], np.bincount(rows)), examples

    def likelihood(self, columns: Floats) -> "ProfileLikelihood":
        return ProfileLikelihood(self, columns)

    def presence(self, is_member: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return (np.bincount(self.stratum, is_member) > 0) & self.is_mixed


class ProfileLikelihood:
    """The likelihood with each intercept at its best, so that strata cost no columns."""

    def __init__(self, observed: YesOrNo, columns: Floats) -> None:
        is_mixed = observed.is_mixed
        kept = slice(None) if is_mixed.all() else is_mixed[observed.stratum]
        self.columns, self.event, self.trials = columns[kept], observed.event[kept], observed.trials[kept]
        self.stratum = (np.cumsum(is_mixed) - 1)[observed.stratum[kept]]
        self.n_events = observed.n_events[is_mixed]
        self._intercepts = logit(self.n_events / observed.sizes[is_mixed])
        self._last: tuple[bytes, Floats] | None = None

    def log_likelihood(self, coefficients: Floats) -> float:
        fitted = self._fitted(coefficients)
        yes, no = np.log(np.maximum([fitted, 1 - fitted], 1e-300))
        return float(self.event @ yes + (self.trials - self.event) @ no)

    def score(self, coefficients: Floats) -> Floats:
        return (self.event - self.trials * self._fitted(coefficients)) @ self.columns

    def information(self, coefficients: Floats) -> Floats:
        fitted = self._fitted(coefficients)
        variance = self.trials * fitted * (1 - fitted)
        weighted = self.columns.T * variance
        sums = np.array([self._by_stratum(row) for row in weighted])
        return weighted @ self.columns - sums / np.maximum(self._by_stratum(variance), 1e-300) @ sums.T

    def _fitted(self, coefficients: Floats) -> Floats:
        """The probabilities, with intercepts at which each stratum expects as many events as it has."""
        if self._last is None or self._last[0] != coefficients.tobytes():
            slope, longest = self.columns @ coefficients, 2.0
            for _ in range(_MOST_STEPS):
                fitted = expit(slope + self._intercepts[self.stratum])
                expected = self.trials * fitted
                excess = self.n_events - self._by_stratum(expected)
                step = excess / np.maximum(self._by_stratum(expected * (1 - fitted)), 1e-12)
                if not ((np.abs(step) > 1e-11) & (np.abs(excess) > 1e-13 * self.n_events)).any():
                    break
                self._intercepts += step.clip(-longest, longest)
                longest *= 0.97  # So that steps cannot swing to and fro for ever.
            self._last = coefficients.tobytes(), fitted
        return self._last[1]

    def _by_stratum(self, values: Floats) -> Floats:
        if len(self.n_events) == 1:
            return values.sum(keepdims=True)
        return np.asarray(np.bincount(self.stratum, values), float)


@dataclass(frozen=True, eq=False)
class LogisticModel:
    #: As those of a `CoxModel`, with `odds_ratio` for `hazard_ratio`.
    estimates: pd.DataFrame
    interaction_tests: dict[str, ChiSquare]
    warnings: list[str]


def logistic_regression(
    observed: YesOrNo, covariates: pd.DataFrame, interactions: Iterable[Sequence[str]] = ()
) -> LogisticModel:
    """The covariates and interactions are those of `cox_regression`."""
    terms = Terms.of(observed, covariates, interactions)
    fit = terms.fit(observed)
    estimates = terms.estimates(observed, fit, "odds_ratio")
    n_rarer = int(min(observed.event.sum(), (~observed.event).sum()))
    separated = "No finite odds ratio, as when everyone in a group has the same outcome"
    warnings = [*estimate_cautions(estimates, n_rarer, separated), *stratum_cautions(observed)]
    return LogisticModel(estimates, terms.interaction_tests(observed, fit), warnings)


def stratum_cautions(observed: YesOrNo) -> list[str]:
    sizes = observed.sizes[observed.is_mixed]
    if len(sizes) < 2 or sizes.mean() >= MIN_MEAN_STRATUM:
        return []
    return [
        f"The strata have only {sizes.mean():.0f} persons on average, which pushes odds ratios away from 1. "
        "Use fewer strata."
    ]
