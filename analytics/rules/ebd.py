"""Efficient Bayesian discretization: the best cuts of many features, by dynamic programming.

The prior that a gap is cut is p = 1 - exp(-rate * gap / range). The (1 - p) of all gaps multiply to
exp(-rate), so a score is -rate, plus the log odds of each cut, plus the log likelihood of each interval.
"""

from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from oncohort.analytics.rules.screen import open_gaps
from oncohort.analytics.stats import Floats
from oncohort.analytics.stats.compiling import compiled

Counts = NDArray[np.uint32]

CUT_RATE = 0.5
#: Log scores that are this close differ only by rounding.
TIE = 1e-9
_CELLS_AT_ONCE = 250_000


def optimal_cuts(
    values: Floats, labels: NDArray[np.intp], n_classes: int, rate: float, exactly_one: bool = False
) -> tuple[Floats, Floats]:
    """For each row of `values`, its cuts in rising order and padded with infinity, and their log score.

    Args:
        exactly_one: Give the best single cut, even where none or several would be better.
    """
    log_factorial = gammaln(np.arange(len(labels) + n_classes) + 1.0)
    step = max(1, _CELLS_AT_ONCE // len(labels))
    cuts, scores = np.empty((len(values), 0)), np.empty(len(values))
    for start in range(0, len(values), step):
        rows = slice(start, start + step)
        order = np.argsort(values[rows], axis=1)
        if exactly_one:
            is_open = np.ones(order.shape, np.bool_)
        else:
            is_open = open_gaps(values[rows], order, labels, n_classes, rate)
        found, scores[rows] = _cut_all(
            values[rows], order, is_open, labels, n_classes, rate, log_factorial, exactly_one
        )
        cuts = widened(cuts, found.shape[1])
        cuts[rows] = widened(found, cuts.shape[1])
    return cuts, scores


def widened(cuts: Floats, width: int) -> Floats:
    if cuts.shape[1] >= width:
        return cuts
    return np.pad(cuts, [(0, 0), (0, width - cuts.shape[1])], constant_values=np.inf)


def bin_numbers(values: Floats, cuts: Floats) -> NDArray[np.int32]:
    """Each value's bin, from 0, or -1 if it is missing. A value on a cut goes to the bin above."""
    bins = -np.isnan(values).astype(np.int32)
    for cut in cuts.T:
        bins += values >= cut[:, None]
    return bins


@compiled
def _cut_all(
    values: Floats,
    order: NDArray[np.intp],
    is_open: NDArray[np.bool_],
    labels: NDArray[np.intp],
    n_classes: int,
    rate: float,
    log_factorial: Floats,
    exactly_one: bool,
) -> tuple[Floats, Floats]:
    n_features, n_samples = values.shape
    # A row for each rank of cut, since memory costs time only where it is touched.
    cuts, scores, most_cuts = np.empty((n_samples, n_features)).T, np.zeros(n_features), 0
    n_found = np.zeros(n_features, np.intp)
    # Open gaps divide the values into runs, each with its least and greatest.
    least, greatest = np.empty(n_samples), np.empty(n_samples)
    odds, best = np.zeros(n_samples + 1), np.zeros(n_samples + 1)
    # below[c, k] counts class c in the k lowest runs; the last row counts every class.
    below = np.zeros((n_classes + 1, n_samples + 1), np.uint32)
    for feature in range(n_features):
        n = _tally(values[feature], order[feature], is_open[feature], labels, least, greatest, below)
        for gap in range(1, n):
            share = (least[gap] - greatest[gap - 1]) / (greatest[n - 1] - least[0])
            odds[gap] = np.log(np.expm1(rate * share))
        odds[n] = -rate if n and greatest[n - 1] > least[0] else 0.0
        _fill_best(best, odds, below, log_factorial, n, exactly_one)
        scores[feature] = best[n]

        n_cuts, end = 0, n
        while end > 1 and not (exactly_one and n_cuts):
            start = _last_start(best, odds, below, log_factorial, end)
            if start:
                middle = (greatest[start - 1] + least[start]) / 2
                cuts[feature, n_cuts] = middle if middle > greatest[start - 1] else least[start]
                n_cuts += 1
            end = start
        for at in range(n_cuts // 2):
            mirror = n_cuts - 1 - at
            cuts[feature, at], cuts[feature, mirror] = cuts[feature, mirror], cuts[feature, at]
        n_found[feature], most_cuts = n_cuts, max(most_cuts, n_cuts)
    for feature in range(n_features):
        cuts[feature, n_found[feature] : most_cuts] = np.inf
    return cuts[:, :most_cuts], scores


@compiled
def _tally(
    values: Floats,
    order: NDArray[np.intp],
    is_open: NDArray[np.bool_],
    labels: NDArray[np.intp],
    least: Floats,
    greatest: Floats,
    below: Counts,
) -> int:
    """Fill `least`, `greatest` and `below`, and give the number of runs. Missing values sort last."""
    n = 0
    for rank in range(len(order)):
        sample = np.uint64(order[rank])
        value = values[sample]
        if np.isnan(value):
            break
        if n == 0 or (is_open[rank] and value > greatest[n - 1]):
            least[n] = value
            n += 1
            for row in range(len(below)):
                below[row, n] = below[row, n - 1]
        greatest[n - 1] = value
        below[np.uint64(labels[sample]), n] += 1
        below[-1, n] = rank + 1
    return n


@partial(compiled, fastmath={"nnan", "nsz"})
def _fill_best(
    best: Floats, odds: Floats, below: Counts, log_factorial: Floats, n: int, exactly_one: bool
) -> None:
    """best[k] is the best score of the k lowest runs, with a cut above them.

    Where the screen does not apply, all the time goes here. Two classes get a faster loop of their own.
    """
    for end in range(1, n + 1):
        highest = -np.inf
        if len(below) == 3 and not exactly_one:
            first, second = below[0, end], below[1, end]
            for start in range(end):
                in_first, in_second = np.uint32(first - below[0, start]), np.uint32(second - below[1, start])
                score = best[start] + log_factorial[in_first] + log_factorial[in_second]
                score -= log_factorial[np.uint32(in_first + in_second + 1)]
                highest = score if score > highest else highest
        else:
            for start in range(int(exactly_one and end == n > 1), 1 if exactly_one and end < n else end):
                highest = max(highest, best[start] + _log_likelihood(below, log_factorial, start, end))
        best[end] = highest + odds[end]


@compiled
def _last_start(best: Floats, odds: Floats, below: Counts, log_factorial: Floats, end: int) -> int:
    """Where the last interval of the best cuts up to `end` starts. Of equals, the highest."""
    for start in range(end - 1, 0, -1):
        if best[start] + _log_likelihood(below, log_factorial, start, end) + odds[end] >= best[end] - TIE:
            return start
    return 0


@compiled
def _log_likelihood(below: Counts, log_factorial: Floats, start: int, end: int) -> float:
    n_classes = len(below) - 1
    size = np.intp(below[n_classes, end] - below[n_classes, start])
    score = log_factorial[n_classes - 1] - log_factorial[size + n_classes - 1]
    for label in range(n_classes):
        score += log_factorial[below[label, end] - below[label, start]]
    return score
