"""The three steps of RMA (Irizarry et al., Biostatistics 4, 2003), with the choices of R's `affy::rma`."""

import numpy as np
from scipy.signal import fftconvolve
from scipy.stats import iqr, norm, rankdata

_DENSITY_POINTS = 16_384
_POLISH_ROUNDS, _POLISH_TOLERANCE = 10, 0.01
_VALUES_AT_ONCE = 2_000_000


def without_background(intensities: np.ndarray) -> np.ndarray:
    """The expected signal, if an intensity is an exponential signal plus normal noise."""
    noise_mean = _mode(intensities[intensities < _mode(intensities)])
    excess = intensities - noise_mean
    below = excess[excess < 0]
    if len(below) < 2:
        raise ValueError("its intensities hardly vary")
    noise_spread = np.sqrt(2 * np.sum(below**2) / (len(below) - 1))
    centre = excess - noise_spread**2 / _mode(excess[excess > 0])
    z = centre / noise_spread
    return centre + noise_spread * np.exp(norm.logpdf(z) - norm.logcdf(z))


def normalize_quantiles(arrays: np.ndarray) -> None:
    """Give every row the mean of the rows' distributions, in place. Ties share their middle rank."""
    target = sum((np.sort(array) for array in arrays), np.zeros(arrays.shape[1])) / len(arrays)
    for array in arrays:
        array[:] = np.interp(rankdata(array) - 1, np.arange(len(target)), target)


def summarize(arrays: np.ndarray, set_sizes: np.ndarray) -> np.ndarray:
    """Probe sets by arrays, in log2. The columns of `arrays` are the probes of one set after another."""
    starts, summaries = np.cumsum(set_sizes) - set_sizes, np.empty((len(set_sizes), len(arrays)))
    for size in np.unique(set_sizes):
        sets = np.flatnonzero(set_sizes == size)
        for batch in np.array_split(sets, 1 + len(sets) * size * len(arrays) // _VALUES_AT_ONCE):
            probes = arrays.T[starts[batch, None] + np.arange(size)]
            summaries[batch] = _median_polish(np.log2(probes, dtype=float))
    return summaries


def _median_polish(residuals: np.ndarray) -> np.ndarray:
    """The overall plus array effects of a stack of probe-by-array tables. Each stops when it has settled."""
    n_sets, n_probes, n_arrays = residuals.shape
    by_probe, by_array = np.zeros((n_sets, n_probes, 1)), np.zeros((n_sets, 1, n_arrays))
    unsettled, last_total = np.arange(n_sets), np.zeros(n_sets)
    for _ in range(_POLISH_ROUNDS):
        for effects, axis in [(by_probe, 2), (by_array, 1)]:
            medians = np.median(residuals, axis=axis, keepdims=True)
            residuals -= medians
            effects[unsettled] += medians
        total = np.abs(residuals).sum(axis=(1, 2))
        goes_on = (total > 0) & (np.abs(total - last_total) >= _POLISH_TOLERANCE * total)
        residuals, unsettled, last_total = residuals[goes_on], unsettled[goes_on], total[goes_on]
    return by_array[:, 0] + np.median(by_probe, axis=1)


def _mode(values: np.ndarray) -> float:
    """The peak of an Epanechnikov density, on the grid that affy uses."""
    if len(values) < 2 or not (spread := values.std(ddof=1)):
        raise ValueError("its intensities hardly vary")
    bandwidth = 0.9 * (min(spread, iqr(values) / 1.34) or spread) * len(values) ** -0.2
    low, high, n = values.min() - 7 * bandwidth, values.max() + 7 * bandwidth, _DENSITY_POINTS
    share, point = np.modf((values - low) / (high - low) * (n - 1))
    mass = np.bincount(point.astype(int), 1 - share, n + 1) + np.bincount(point.astype(int) + 1, share, n + 1)
    distance = np.arange(1 - n, n) * 2 * (high - low) / (2 * n - 1)
    density = fftconvolve(mass[:n], np.maximum(1 - distance**2 / (5 * bandwidth**2), 0), mode="same")
    grid = np.linspace(low + 4 * bandwidth, high - 4 * bandwidth, n)
    return float(grid[np.interp(grid, np.linspace(low, high, n), density).argmax()])
