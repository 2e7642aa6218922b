"""General networks: their scores, and the search for a good one."""

from dataclasses import dataclass
from math import prod
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln, xlogy

from oncohort.analytics.networks import kernels
from oncohort.analytics.networks.constraints import Edges, cycle_error, resolve
from oncohort.analytics.networks.encoding import (
    UNKNOWN,
    as_frame,
    check_choice,
    column_names,
    encode_features,
)
from oncohort.analytics.stats.checks import EstimatorError, require_count, require_number

MAX_STATES = 128
MAX_NODES = 2000
#: The most cells in one node's probability table.
MAX_CELLS = MAX_STATES**2


@dataclass(frozen=True, eq=False)
class Search:
    """A table and the settings of a search, checked and ready for the kernels."""

    names: list[str]
    #: The state of each row and node, as `kernels.pack` takes them.
    states: NDArray[np.int32]
    problem: kernels.Problem

    @classmethod
    def prepare(
        cls,
        data: Any,
        score: str,
        imaginary_sample_size: float,
        required: Edges,
        forbidden: Edges,
        max_parents: int | None,
    ) -> Self:
        check_choice("score", score, ["bic", "bdeu"])
        require_number("imaginary_sample_size", imaginary_sample_size)
        names, codes, n_states = _encode(data)
        max_parents = (
            len(names) if max_parents is None else require_count("max_parents", max_parents, least=0)
        )
        must, must_not = resolve(required, forbidden, names, is_directed=True)
        varies = n_states[:-1] > 1
        allowed = np.outer(varies, varies) & ~np.eye(len(names), dtype=bool)
        for arc in must_not:
            allowed[arc] = False
        arcs, nodes = np.zeros_like(allowed), np.empty((2, len(names)), np.int64)
        for parent, child in must:
            if arcs[child, parent] or kernels.has_detour(arcs, child, parent, nodes):
                raise cycle_error(names[parent], names[child])
            arcs[parent, child] = True
            family = n_states[[child, *np.flatnonzero(arcs[:, child])]].tolist()
            if len(family) - 1 > max_parents or prod(family) > MAX_CELLS:
                raise EstimatorError(
                    f"'{names[child]}' is given too many parents: at most {max_parents} are allowed, "
                    f"and a table of {MAX_CELLS:,} cells."
                )
        first_state, counts = np.concatenate([[0], n_states.cumsum()]), np.arange(len(codes) + 1)
        problem = kernels.Problem(
            first_state=first_state,
            is_complete=(codes != UNKNOWN).all(axis=0),
            n_log_n=xlogy(counts, counts),
            imaginary_sample_size=float(imaginary_sample_size) if score == "bdeu" else 0.0,
            required=arcs,
            allowed=allowed,
            max_parents=int(max_parents),
            max_cells=MAX_CELLS,
        )
        states = np.where(codes == UNKNOWN, first_state[-1], codes + first_state[:-1])
        return cls(names, np.ascontiguousarray(states, dtype=np.int32), problem)

    def bits(self) -> kernels.Bits:
        n_rows = len(self.states)
        bits = np.empty((self.problem.first_state[-1] + 1, (n_rows + 63) // 64), np.uint64)
        kernels.pack(self.states, np.arange(n_rows), bits)
        return bits

    def scratch(self) -> kernels.Scratch:
        return kernels.scratch_for(self.problem, len(self.states))


def hill_climb(
    frame: Any,
    score: str = "bic",
    *,
    imaginary_sample_size: float = 1,
    required: Edges = (),
    forbidden: Edges = (),
    max_parents: int | None = None,
) -> list[tuple[str, str]]:
    """The (parent, child) arcs that greedy search finds among a frame's categorical columns.

    Args:
        frame: A missing value is unknown. A family is judged on the rows that have all its members.
        score: "bic" or "bdeu".
        imaginary_sample_size: The weight, in rows, of BDeu's prior.
        required: (parent, child) arcs that the network must have.
        forbidden: (parent, child) arcs that it may not have. List both directions to keep two nodes apart.
        max_parents: Of any one node.
    """
    search = Search.prepare(frame, score, imaginary_sample_size, required, forbidden, max_parents)
    arcs = search.problem.required.copy()
    kernels.climb(search.bits(), search.problem, search.scratch(), arcs, np.arange(len(arcs)))
    return [(search.names[parent], search.names[child]) for parent, child in np.argwhere(arcs)]


def network_score(frame: Any, arcs: Edges, score: str = "bic", *, imaginary_sample_size: float = 1) -> float:
    """The score that `hill_climb` maximises, of any network. As in bnlearn, higher is better."""
    search = Search.prepare(frame, score, imaginary_sample_size, arcs, (), None)
    bits, problem, total = search.bits(), search.problem, 0.0
    scratch, no_extra = search.scratch(), np.array([len(search.names)])
    for child in range(len(search.names)):
        counts = np.bitwise_count(bits[problem.first_state[child] : problem.first_state[child + 1]]).sum(
            axis=1
        )
        total += _score_alone(counts.astype(float), problem.imaginary_sample_size)
        kernels.gains(bits, problem, scratch, child, np.flatnonzero(problem.required[:, child]), no_extra)
        total += scratch.gains[0]
    return float(total)


def _score_alone(counts: NDArray[np.float64], prior: float) -> float:
    n_rows, n_states = max(counts.sum(), 1), len(counts)
    if prior:
        by_state = gammaln(prior / n_states + counts) - gammaln(prior / n_states)
        return by_state.sum() + gammaln(prior) - gammaln(prior + counts.sum())
    return xlogy(counts, counts / n_rows).sum() - (n_states - 1) * np.log(n_rows) / 2


def _encode(data: Any) -> tuple[list[str], NDArray[np.int32], kernels.Integers]:
    """Names, codes and numbers of states. The last two include the kernels' constant node."""
    frame = as_frame(data)
    if frame.empty or frame.shape[1] > MAX_NODES:
        raise EstimatorError(
            f"A network needs rows, and 1 to {MAX_NODES:,} columns. "
            f"The table has {len(frame):,} rows and {frame.shape[1]:,} columns."
        )
    names, (codes, states) = column_names(frame), encode_features(frame)
    for name, known in zip(names, states, strict=True):
        if len(known) > MAX_STATES:
            raise EstimatorError(
                f"'{name}' has {len(known):,} states, and the limit is {MAX_STATES}: "
                "bin measurements, and leave IDs out."
            )
    codes = np.column_stack([codes, np.zeros(len(frame), dtype=np.int32)])
    return names, codes, np.array([*(max(len(known), 1) for known in states), 1])
