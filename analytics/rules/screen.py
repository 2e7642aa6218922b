"""A fast pass that rules out nearly all of a feature's gaps, so that EBD has only a few to choose from.

It runs EBD's recursion for two classes on probabilities instead of their logs. One more sample then
multiplies each interval's likelihood by a ratio of counts, which the processor does for several features at
once. A gap is ruled out only if it falls short of the optimum by far more than rounding, so cuts stay exact.
"""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from oncohort.analytics.stats import Floats
from oncohort.analytics.stats.compiling import compiled

#: Gaps whose best score is within this share of the optimum stay open.
_MARGIN = 1e-4
#: Floats reach from e^-708 to e^709.
_MOST_LOG_RANGE = 650
#: The features that are screened together. The arrays below have a row per rank, and a lane for each.
_LANES = 32

_kernel = partial(compiled, error_model="numpy")


def open_gaps(
    values: Floats, order: NDArray[np.intp], labels: NDArray[np.intp], n_classes: int, rate: float
) -> NDArray[np.bool_]:
    """For each feature and rank, whether the best cuts may have one just below the sample of that rank."""
    if n_classes != 2 or len(labels) * np.log(2) + rate > _MOST_LOG_RANGE:
        return np.ones(values.shape, np.bool_)
    return _screen(values, order, labels - 0.5, float(rate))


@_kernel
def _screen(values: Floats, order: NDArray[np.intp], signs: Floats, rate: float) -> NDArray[np.bool_]:
    n_features, n_samples = values.shape
    is_open, n_known = np.zeros((n_features, n_samples), np.bool_), np.zeros(_LANES, np.intp)
    # Each sample adds its sign, a half or minus a half, to the balance of the classes.
    odds, balance = np.zeros((n_samples + 1, _LANES)), np.zeros((n_samples + 1, _LANES))
    best, inverses = np.ones((n_samples + 1, _LANES)), 1 / np.arange(1.0, n_samples + 2)
    for first in range(0, n_features, _LANES):
        n_lanes = min(_LANES, n_features - first)
        for lane in range(n_lanes):
            feature = first + lane
            n_known[lane] = _read(values[feature], order[feature], signs, rate, odds, balance, lane)
        _fill_best(best, odds, balance, inverses)
        for lane in range(n_lanes):
            _trace_back(is_open[first + lane], best, odds, balance, inverses, lane, n_known[lane])
    return is_open


@_kernel
def _read(
    values: Floats,
    order: NDArray[np.intp],
    signs: Floats,
    rate: float,
    odds: Floats,
    balance: Floats,
    lane: int,
) -> int:
    """Fill a lane of `odds` and `balance`, and give the number of known values. Missing ones sort last."""
    n_known = len(order)
    while n_known and np.isnan(values[order[n_known - 1]]):
        n_known -= 1
    previous, total = values[order[0]], 0.0
    spread = values[order[n_known - 1]] - previous
    for rank in range(len(order)):
        sample = np.uint64(order[rank])
        cuts = rate * (values[sample] - previous) / spread if values[sample] > previous else 0.0
        # expm1 is slow, and up to here its series is within a part in a million.
        series = cuts * (1 + cuts * (1 / 2 + cuts * (1 / 6 + cuts * (1 / 24))))
        odds[rank, lane] = series if cuts < 0.1 else np.expm1(cuts)
        previous = values[sample]
        total += signs[sample]
        balance[rank + 1, lane] = total
    odds[0, lane] = 1
    return n_known


@partial(_kernel, fastmath={"contract"})
def _fill_best(best: Floats, odds: Floats, balance: Floats, inverses: Floats) -> None:
    """best[k] is the best score of the k lowest samples. All the time goes here."""
    # scores[k] is the best score so far with its last cut at k.
    scores, signs, offsets = np.empty((len(best), _LANES)), np.empty(_LANES), np.empty(_LANES)
    # Positive floats are in the order of their bits, and only a maximum of integers compiles to fast vectors.
    highest_bits = np.empty(_LANES, np.int64)
    for end in range(1, len(best)):
        for lane in range(_LANES):
            scores[end - 1, lane] = best[end - 1, lane] * odds[end - 1, lane]
            signs[lane] = 2 * (balance[end, lane] - balance[end - 1, lane])
            offsets[lane], highest_bits[lane] = signs[lane] * balance[end, lane], 0
        for start in range(end):
            half, inverse = (end - start) / 2, inverses[end - start]
            for lane in range(_LANES):
                in_class = half + offsets[lane] - signs[lane] * balance[start, lane]
                scores[start, lane] = score = scores[start, lane] * (in_class * inverse)
                highest_bits[lane] = max(np.float64(score).view(np.int64), highest_bits[lane])
        for lane in range(_LANES):
            best[end, lane] = np.int64(highest_bits[lane]).view(np.float64)


@_kernel
def _trace_back(
    is_open: NDArray[np.bool_],
    best: Floats,
    odds: Floats,
    balance: Floats,
    inverses: Floats,
    lane: int,
    n_known: int,
) -> None:
    """Open each gap where the last interval of the best cuts may start, and so on from those gaps."""
    for end in range(n_known, 1, -1):
        if end == n_known or is_open[end]:
            likelihood, enough = 1.0, best[end, lane] * (1 - _MARGIN)
            for start in range(end - 1, 0, -1):
                sign = 2 * (balance[start + 1, lane] - balance[start, lane])
                in_class = (end - start) / 2 + sign * (balance[end, lane] - balance[start, lane])
                likelihood *= in_class * inverses[end - start]
                is_open[start] |= best[start, lane] * odds[start, lane] * likelihood >= enough
