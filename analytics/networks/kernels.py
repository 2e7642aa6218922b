"""The compiled core of hill climbing. It is one file, because numba's cache watches only a function's own."""

from collections.abc import Callable
from functools import partial
from math import lgamma, log
from typing import Any, NamedTuple

import numpy as np
from numba import njit, types
from numba.extending import intrinsic
from numpy.typing import NDArray

from oncohort.analytics.stats.compiling import compiled

#: Gains closer than this are ties, and a smaller one is no gain.
TOLERANCE = 1e-8

#: On a small table, allocating arrays and counting references to them would take most of the time.
#: So the kernels are compiled without numba's runtime, and work in a `Scratch`.
_kernel = partial(compiled, _nrt=False, error_model="numpy")

Bits = NDArray[np.uint64]
Integers = NDArray[np.int64]
#: Whether there is an arc, with a row per parent and a column per child.
Arcs = NDArray[np.bool_]


class Problem(NamedTuple):
    """A table's shape and a search's settings. One more node comes last, and has one state in every row."""

    #: Where each node's states start, when all are numbered end to end; and then their number.
    first_state: Integers
    is_complete: NDArray[np.bool_]
    n_log_n: NDArray[np.float64]
    #: BDeu's; 0 stands for BIC.
    imaginary_sample_size: float
    required: Arcs
    allowed: Arcs
    max_parents: int
    max_cells: int


class Scratch(NamedTuple):
    """The arrays that one thread's kernels work in."""

    #: By depth and state of the child, the rows that have the parents' states so far.
    masks: Bits
    #: Counts by state of the child: three rows for `gains` itself, and then one for each extra parent.
    tallies: Integers
    #: By depth, how many of that parent's states have been tried.
    tried: Integers
    #: Three lists of nodes for `_rescore`, and two for `has_detour`.
    nodes: Integers
    gains: NDArray[np.float64]
    #: What adding or dropping each arc would gain.
    changes: NDArray[np.float64]


def scratch_for(problem: Problem, n_rows: int) -> Scratch:
    n_nodes, n_states = len(problem.required), int(np.diff(problem.first_state).max())
    # A parent that is not required has two states or more, so it at least doubles the cells.
    depth = int(problem.required.sum(axis=0).max()) + problem.max_cells.bit_length() + 1
    return Scratch(
        masks=np.empty((depth, n_states, (n_rows + 63) // 64), np.uint64),
        tallies=np.empty((n_nodes + 4, n_states), np.int64),
        tried=np.zeros(depth, np.int64),
        nodes=np.empty((5, n_nodes + 1), np.int64),
        gains=np.empty(n_nodes + 1),
        changes=np.empty((n_nodes, n_nodes)),
    )


def _population_count(context: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda context, builder, signature, words: builder.ctpop(words[0])


_ones: Callable[..., int] = intrinsic(_population_count)


@_kernel
def pack(states: NDArray[np.int32], rows: Integers, bits: Bits) -> None:
    """Give each state one bit for each of the rows. The state after the last collects the unknowns."""
    for state in range(len(bits)):
        for word in range(bits.shape[1]):
            bits[state, word] = 0
    for position, row in enumerate(rows):
        word, bit = position >> 6, np.uint64(1) << np.uint64(position & 63)
        for node in range(states.shape[1]):
            bits[np.uint32(states[row, node]), word] |= bit


@njit(inline="always")
def _total(counts: Integers) -> int:
    total = 0
    for count in counts:
        total += count
    return total


@njit(inline="always")
def _fit(counts: Integers, n_log_n: NDArray[np.float64], prior: float) -> float:
    """The log-likelihood of a child's counts under one combination of parents, or BDeu's marginal one."""
    total, fit = 0, 0.0
    for count in counts:
        total += count
        fit += lgamma(prior / len(counts) + count) - lgamma(prior / len(counts)) if prior else n_log_n[count]
    return fit + (lgamma(prior) - lgamma(prior + total) if prior else -n_log_n[total])


@_kernel
def gains(
    bits: Bits, problem: Problem, scratch: Scratch, child: int, parents: Integers, extras: Integers
) -> None:
    """For each extra parent: the family's score less the child's alone, on the rows that have them all.

    They are left in `scratch.gains`.
    """
    first, prior, n_log_n = problem.first_state, problem.imaginary_sample_size, problem.n_log_n
    is_complete = problem.is_complete
    n_words, n_states, n_combinations = bits.shape[1], first[child + 1] - first[child], 1
    for parent in parents:
        n_combinations *= first[parent + 1] - first[parent]
    result, tallies, masks, tried = scratch.gains, scratch.tallies, scratch.masks, scratch.tried
    counts, rest, totals, margins = tallies[0, :n_states], tallies[1], tallies[2], tallies[3:]
    for position in range(len(extras)):
        result[position] = 0
        for state in range(n_states):
            margins[position, state] = 0

    # A depth-first walk over the parents' states, which passes over combinations that no row has.
    for state in range(n_states):
        totals[state] = 0
        for word in range(n_words):
            masks[0, state, word] = bits[first[child] + state, word]
            totals[state] += _ones(masks[0, state, word])
    depth = 0
    while depth >= 0:
        if depth == len(parents):
            for position, extra in enumerate(extras):
                start, stop = first[extra], first[extra + 1]
                prior_of_each = prior / (n_combinations * (stop - start)) if prior else 0.0
                # Where a node is always known, its last state has the rest.
                implied = stop - 1 if is_complete[extra] else -1
                for state in range(n_states):
                    rest[state] = totals[state]
                for given in range(start, stop):
                    for state in range(n_states):
                        count = 0
                        if given == implied:
                            count = rest[state]
                        else:
                            for word in range(n_words):
                                count += _ones(masks[depth, state, word] & bits[given, word])
                        counts[state] = count
                        rest[state] -= count
                        margins[position, state] += count
                    result[position] += _fit(counts, n_log_n, prior_of_each)
            depth -= 1
        elif first[parents[depth]] + tried[depth] == first[parents[depth] + 1]:
            tried[depth] = 0
            depth -= 1
        else:
            given = first[parents[depth]] + tried[depth]
            tried[depth] += 1
            for state in range(n_states):
                count = 0
                for word in range(n_words):
                    masks[depth + 1, state, word] = mask = masks[depth, state, word] & bits[given, word]
                    count += _ones(mask)
                totals[state] = count
            if _total(totals[:n_states]):
                depth += 1

    alone, log_rows = 0.0, 0.0
    for position, extra in enumerate(extras):
        # Extras that are always known leave the same rows.
        if not (position and is_complete[extra] and is_complete[extras[position - 1]]):
            alone = _fit(margins[position, :n_states], n_log_n, prior)
            log_rows = log(max(_total(margins[position, :n_states]), 2))
        result[position] -= alone
        if not prior:
            n_added = (n_states - 1) * (n_combinations * (first[extra + 1] - first[extra]) - 1)
            result[position] -= n_added * log_rows / 2


@_kernel
def has_detour(arcs: Arcs, start: int, end: int, nodes: Integers) -> bool:
    """Whether a path of two arcs or more leads from start to end. It overwrites two rows of `nodes`."""
    pending, is_seen, n_pending = nodes[-2], nodes[-1], 1
    for node in range(len(arcs)):
        is_seen[node] = False
    pending[0], is_seen[start], is_seen[end] = start, True, True
    while n_pending:
        n_pending -= 1
        node = pending[n_pending]
        if node != start and arcs[node, end]:
            return True
        for child in range(len(arcs)):
            if arcs[node, child] and not is_seen[child]:
                pending[n_pending], is_seen[child] = child, True
                n_pending += 1
    return False


@_kernel
def _room(arcs: Arcs, problem: Problem, child: int) -> int:
    """The most states that one more parent of the child may have."""
    first, n_parents = problem.first_state, 0
    room = problem.max_cells // (first[child + 1] - first[child])
    for parent in range(len(arcs)):
        if arcs[parent, child]:
            room //= first[parent + 1] - first[parent]
            n_parents += 1
    return room if n_parents < problem.max_parents else 0


@_kernel
def _rescore(bits: Bits, problem: Problem, scratch: Scratch, arcs: Arcs, child: int) -> None:
    """Note what adding or dropping each arc into the child would gain."""
    first, room, n_nodes = problem.first_state, _room(arcs, problem, child), len(arcs)
    parents, others, extras = scratch.nodes[0], scratch.nodes[1], scratch.nodes[2]
    changes, scores = scratch.changes, scratch.gains
    extras[0] = n_nodes
    n_parents, n_extras = 0, 1
    for node in range(n_nodes):
        changes[node, child] = -np.inf
        if arcs[node, child]:
            parents[n_parents] = node
            n_parents += 1
        elif problem.allowed[node, child] and first[node + 1] - first[node] <= room:
            extras[n_extras] = node
            n_extras += 1
    gains(bits, problem, scratch, child, parents[:n_parents], extras[:n_extras])
    current = scores[0]
    for position in range(1, n_extras):
        changes[extras[position], child] = scores[position] - current
    for dropped in range(n_parents):
        if not problem.required[parents[dropped], child]:
            for kept in range(n_parents - 1):
                others[kept] = parents[kept + (kept >= dropped)]
            gains(bits, problem, scratch, child, others[: n_parents - 1], extras[:1])
            changes[parents[dropped], child] = scores[0] - current


@_kernel
def climb(bits: Bits, problem: Problem, scratch: Scratch, arcs: Arcs, order: Integers) -> None:
    """Add, drop or reverse the arc that gains most, until none gains. Ties go to nodes early in the order."""
    changes, nodes = scratch.changes, scratch.nodes
    for child in order:
        _rescore(bits, problem, scratch, arcs, child)
    while True:
        best, tail, head, is_reversal = TOLERANCE, -1, -1, False
        for parent in order:
            for child in order:
                gain = changes[parent, child]
                if arcs[parent, child]:
                    if gain > best:
                        best, tail, head, is_reversal = gain + TOLERANCE, parent, child, False
                    gain += changes[child, parent]
                    if gain > best and not has_detour(arcs, parent, child, nodes):
                        best, tail, head, is_reversal = gain + TOLERANCE, parent, child, True
                elif gain > best and not arcs[child, parent] and not has_detour(arcs, child, parent, nodes):
                    best, tail, head, is_reversal = gain + TOLERANCE, parent, child, False
        if tail < 0:
            return
        arcs[tail, head] = not arcs[tail, head]
        _rescore(bits, problem, scratch, arcs, head)
        if is_reversal:
            arcs[head, tail] = True
            _rescore(bits, problem, scratch, arcs, tail)


@_kernel
def climb_resamples(
    states: NDArray[np.int32],
    bits: Bits,
    problem: Problem,
    scratch: Scratch,
    resamples: Integers,
    orders: Integers,
    networks: Arcs,
) -> None:
    """Climb from each of the networks, on its resample of the rows and with its order of the nodes."""
    for at in range(len(networks)):
        pack(states, resamples[at], bits)
        climb(bits, problem, scratch, networks[at], orders[at])


@_kernel
def wander(problem: Problem, arcs: Arcs, steps: Integers, nodes: Integers) -> None:
    """Melançon's chain, uniform over acyclic graphs: drop each step's arc, or add it if it may be."""
    for step in range(len(steps)):
        parent, child = steps[step, 0], steps[step, 1]
        if arcs[parent, child]:
            arcs[parent, child] = problem.required[parent, child]
        elif problem.allowed[parent, child] and not arcs[child, parent]:
            fits = problem.first_state[parent + 1] - problem.first_state[parent] <= _room(
                arcs, problem, child
            )
            arcs[parent, child] = fits and not has_detour(arcs, child, parent, nodes)
