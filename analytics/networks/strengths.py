"""How firmly the data support each edge, by averaging many networks."""

from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from numpy.typing import NDArray

from oncohort.analytics.networks import kernels
from oncohort.analytics.networks.constraints import Edges
from oncohort.analytics.networks.encoding import check_choice
from oncohort.analytics.networks.search import Search
from oncohort.analytics.stats.checks import require_count

#: Each chunk has a seed of its own, so the result does not depend on who works on which.
NETWORKS_PER_CHUNK = 25
STEPS_BETWEEN_STARTS = 50
#: The chain first takes this many steps, times the square of the number of nodes.
BURN_IN_STEPS = 6
_CELLS_AT_ONCE = 250_000


def edge_strengths(
    frame: Any,
    method: str = "bootstrap",
    n_networks: int = 500,
    *,
    score: str = "bic",
    imaginary_sample_size: float = 1,
    required: Edges = (),
    forbidden: Edges = (),
    max_parents: int | None = None,
    random_state: int | None = 0,
    n_jobs: int | None = -1,
) -> pd.DataFrame:
    """For each two columns `a` and `b`, the share of hill-climbing networks that join them: `strength`.

    Either direction counts, and the strongest pairs come first. The other settings are `hill_climb`'s.

    Args:
        method: "bootstrap" climbs from no arcs on resampled rows (Friedman, Goldszmidt and Wyner, UAI 1999).
            "random_starts" climbs on all rows from uniformly random acyclic graphs.
        random_state: The same seed gives the same result, whatever `n_jobs` and joblib's backend.
        n_jobs: Threads, or the workers of the joblib backend in force. By default one for each core.
    """
    check_choice("method", method, list(_METHODS))
    require_count("n_networks", n_networks, least=1)
    search = Search.prepare(frame, score, imaginary_sample_size, required, forbidden, max_parents)
    sizes = [min(NETWORKS_PER_CHUNK, n_networks - done) for done in range(0, n_networks, NETWORKS_PER_CHUNK)]
    chunks = zip(sizes, np.random.default_rng(random_state).spawn(len(sizes)), strict=True)
    # Memory maps are read-only, which to numba is another type to compile for.
    parallel = Parallel(n_jobs=n_jobs, prefer="threads", max_nbytes=None)
    n_arcs = sum(parallel(delayed(_METHODS[method])(search, size, random) for size, random in chunks))

    a, b = np.triu_indices(len(search.names), k=1)
    names, strength = np.array(search.names), (n_arcs[a, b] + n_arcs[b, a]) / n_networks
    pairs = pd.DataFrame({"a": names[a], "b": names[b], "strength": strength})
    return pairs.sort_values("strength", ascending=False, kind="stable", ignore_index=True)


def _bootstrap(search: Search, n_networks: int, random: np.random.Generator) -> NDArray[np.int32]:
    n_arcs, n_rows = np.zeros(search.problem.required.shape, dtype=np.int32), len(search.states)
    # On a small table, a call into the kernels for each network would take longer than the search.
    at_once, bits, scratch = max(1, _CELLS_AT_ONCE // (n_rows + n_arcs.size)), search.bits(), search.scratch()
    for done in range(0, n_networks, at_once):
        size = min(at_once, n_networks - done)
        resamples, orders = np.empty((size, n_rows), np.int64), np.tile(np.arange(len(n_arcs)), (size, 1))
        for resample, order in zip(resamples, orders, strict=True):
            resample[:] = random.integers(n_rows, size=n_rows)
            # An arc often ties with its reverse. A random order keeps the order of the columns from deciding.
            random.shuffle(order)
        networks = np.tile(search.problem.required, (size, 1, 1))
        kernels.climb_resamples(search.states, bits, search.problem, scratch, resamples, orders, networks)
        n_arcs += networks.sum(axis=0, dtype=np.int32)
    return n_arcs


def _random_starts(search: Search, n_networks: int, random: np.random.Generator) -> NDArray[np.int32]:
    bits, start, n_nodes = search.bits(), search.problem.required.copy(), len(search.names)
    n_arcs, scratch = np.zeros(start.shape, dtype=np.int32), search.scratch()
    for n_steps in [BURN_IN_STEPS * n_nodes**2, *[STEPS_BETWEEN_STARTS] * (n_networks - 1)]:
        kernels.wander(search.problem, start, random.integers(n_nodes, size=(n_steps, 2)), scratch.nodes)
        arcs = start.copy()
        kernels.climb(bits, search.problem, scratch, arcs, random.permutation(n_nodes))
        n_arcs += arcs
    return n_arcs


_METHODS = {"bootstrap": _bootstrap, "random_starts": _random_starts}
