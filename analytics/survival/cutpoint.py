"""The cut of a number that best separates survival, with a p-value that allows for the search."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.stats import Floats
from oncohort.analytics.survival.follow_up import RiskSets
from oncohort.analytics.variables.grouping import TIE_TOLERANCE

MAX_CUTS = 500
#: Above this many persons, the sums of permuted scores are drawn from their normal limit.
MAX_PERMUTED = 1000
_DRAWS_AT_ONCE = 1000


class Cutpoint(NamedTuple):
    #: The highest value of the lower group.
    value: float
    #: The standardized log-rank statistic there.
    statistic: float
    corrected_p: float
    n_cuts_tried: int


def best_cutpoint(
    months: ArrayLike,
    event: ArrayLike,
    values: ArrayLike,
    *,
    entry: ArrayLike | None = None,
    smallest_share: float = 0.1,
    n_draws: int = 9999,
    seed: int = 0,
) -> Cutpoint | None:
    """The maximally selected log-rank statistic (Lausen and Schumacher, Biometrics 48, 1992).

    The p-value is the share of shuffles of the values whose own best cut is as good.
    Returns None if no cut leaves enough persons on each side, or no event tells persons apart.

    Args:
        months: Each person's time to the event or to censoring.
        event: Whether the event was seen then.
        values: Each person's number.
        entry: When each came under observation, if that was after time 0.
        smallest_share: The least share of persons on each side of a cut.
        n_draws: How many shuffles. The p-value is at least 1 / (n_draws + 1).
        seed: Of the shuffles.
    """
    sets, numbers = RiskSets(months, event, entry), np.asarray(values, dtype=float)
    if numbers.shape != sets.event.shape or not np.isfinite(numbers).all():
        raise OncohortError("The search for a cutpoint needs a known number for each person.")
    order, n = np.argsort(numbers, kind="stable"), len(numbers)
    scores = (sets.event - sets.accumulated(sets.events() / sets.at_risk()))[order]
    n_below = np.flatnonzero(np.diff(numbers[order]) > TIE_TOLERANCE * np.abs(numbers[order][:-1])) + 1
    n_below = n_below[np.minimum(n_below, n - n_below) >= smallest_share * n - 1e-9]
    if not len(n_below) or np.allclose(scores, 0):
        return None
    n_below = n_below[np.linspace(0, len(n_below) - 1, min(len(n_below), MAX_CUTS)).round().astype(int)]
    scores /= scores.std(ddof=1)
    spread = np.sqrt(n_below * (n - n_below) / n)
    statistics = np.abs(np.cumsum(scores)[n_below - 1]) / spread
    best, random = statistics.argmax(), np.random.default_rng(seed)
    n_as_good = 0
    for done in range(0, n_draws, _DRAWS_AT_ONCE):
        sums = _shuffled_sums(scores, n_below, min(_DRAWS_AT_ONCE, n_draws - done), random)
        n_as_good += int((np.abs(sums) >= spread * statistics[best] - 1e-9).any(axis=1).sum())
    value, p = numbers[order][n_below[best] - 1], (n_as_good + 1) / (n_draws + 1)
    return Cutpoint(float(value), float(statistics[best]), p, len(n_below))


def _shuffled_sums(scores: Floats, n_below: NDArray, n_draws: int, random: np.random.Generator) -> Floats:
    """A row per shuffle, with the sum of the scores below each cut."""
    n = len(scores)
    if n <= MAX_PERMUTED:
        return random.permuted(np.tile(scores, (n_draws, 1)), axis=1).cumsum(axis=1)[:, n_below - 1]
    widths = np.diff(n_below, prepend=0, append=n)
    walk = (random.standard_normal((n_draws, len(widths))) * np.sqrt(widths)).cumsum(axis=1)
    return walk[:, :-1] - walk[:, -1:] * n_below / n
