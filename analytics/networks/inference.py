"""Exact inference on any discrete network, by variable elimination over many rows at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np
from numpy.typing import NDArray

from oncohort.analytics.stats.checks import EstimatorError

ROWS_AT_A_TIME = 8192
#: The most cells in an intermediate table, over all the rows that are solved at once.
MAX_FACTOR_CELLS = 2**22
#: No probability is smaller, so a product of RESCALE_EVERY factors cannot underflow.
SMALLEST_PROBABILITY = 1e-50
RESCALE_EVERY = 4

Table = NDArray[np.float64]


@dataclass(frozen=True)
class _Factor:
    #: Nodes, the class apart.
    scope: frozenset[int]
    #: By class, each node of the scope in ascending order, and row. An axis that makes no difference is 1.
    values: Table


@dataclass(frozen=True, eq=False)
class Network:
    """Nodes are numbered, and the last is the class."""

    parents: list[tuple[int, ...]]
    #: For each node, the rows counted by each parent's state and then its own.
    counts: list[NDArray[np.int64]]
    imaginary_sample_size: float

    @cached_property
    def concentrations(self) -> list[Table]:
        """The parameters of each table's Dirichlet posterior. BDeu spreads the prior over all its cells."""
        return [counts.astype(float) + self.imaginary_sample_size / counts.size for counts in self.counts]

    @cached_property
    def tables(self) -> list[Table]:
        return [weights / weights.sum(axis=-1, keepdims=True) for weights in self.concentrations]

    def log_joint(self, codes: NDArray[np.int32]) -> Table:
        """By row and class: the log probability of that class together with the row's known features."""
        factors = self.factors([table[..., np.newaxis] for table in self.tables])
        result = np.empty((len(codes), self.counts[-1].shape[-1]))
        for start in range(0, len(codes), step := self.rows_at_a_time):
            result[start : start + step] = self.eliminate(factors, codes[start : start + step]).T
        return result

    @property
    def rows_at_a_time(self) -> int:
        return min(ROWS_AT_A_TIME, MAX_FACTOR_CELLS // self._plan[1])

    def factors(self, tables: Sequence[Table]) -> list[_Factor]:
        """The tables, each with a last axis of rows, in the shape that `eliminate` takes."""
        label, factors = len(tables) - 1, []
        for node, table in enumerate(tables):
            family = [*self.parents[node], node]
            axes = np.argsort([-1 if member == label else member for member in family])
            values = np.maximum(table, SMALLEST_PROBABILITY).transpose(*axes, -1)
            scope = frozenset(family) - {label}
            factors.append(_Factor(scope, values if label in family else values[np.newaxis]))
        return factors

    def eliminate(self, factors: Sequence[_Factor], codes: NDArray[np.int32]) -> Table:
        """Sum the features out, one by one. The result is by class and row.

        The class is never summed out and has a scale of its own, so any odds stay finite.
        """
        order = self._plan[0]
        turn_of = {node: turn for turn, node in enumerate(order)}
        buckets: list[list[_Factor]] = [[] for _ in range(len(order) + 1)]

        def queue(factor: _Factor) -> None:
            buckets[min((turn_of[node] for node in factor.scope), default=-1)].append(factor)

        for factor in factors:
            queue(factor)
        log_scale: Table = np.zeros((1, 1))
        for node, bucket in zip(order, buckets, strict=False):
            code, states = codes[:, node], np.arange(self.counts[node].shape[-1])[:, np.newaxis]
            product = _Factor(frozenset([node]), ((code == states) | (code < 0)).astype(float)[np.newaxis])
            for n_multiplied, factor in enumerate(reversed(bucket), start=1):
                product = _multiply(product, factor)
                if n_multiplied % RESCALE_EVERY == 0:
                    product, log_scale = _rescale(product, log_scale)
            bucket.clear()
            summed = product.values.sum(axis=1 + sorted(product.scope).index(node))
            message, log_scale = _rescale(_Factor(product.scope - {node}, summed), log_scale)
            if message.scope:
                queue(message)
        return log_scale + sum(np.log(factor.values) for factor in buckets[-1])

    @cached_property
    def _plan(self) -> tuple[list[int], int]:
        """The order of elimination, smallest table first, and the cells of the largest table it makes."""
        label, n_states = len(self.counts) - 1, [counts.shape[-1] for counts in self.counts]
        cliques = {node: {node} for node in range(label)}
        for node, parents in enumerate(self.parents):
            for member in (family := {*parents, node} - {label}):
                cliques[member] |= family
        cells = {node: prod(n_states[member] for member in clique) for node, clique in cliques.items()}
        order, largest = [], 1
        while cells:
            order.append(node := min(cells, key=cells.__getitem__))
            largest = max(largest, cells.pop(node) * n_states[label])
            for neighbour in cliques[node] - {node}:
                cliques[neighbour] = (cliques[neighbour] | cliques[node]) - {node}
                cells[neighbour] = prod(n_states[member] for member in cliques[neighbour])
        if largest > MAX_FACTOR_CELLS:
            raise EstimatorError(
                "The network is too dense to solve exactly. Allow fewer parents or features."
            )
        return order, largest


def _multiply(first: _Factor, second: _Factor) -> _Factor:
    scope = first.scope | second.scope

    def widened(factor: _Factor) -> Table:
        axes = (slice(None) if node in factor.scope else np.newaxis for node in sorted(scope))
        return factor.values[:, *axes]

    return _Factor(scope, widened(first) * widened(second))


def _rescale(factor: _Factor, log_scale: Table) -> tuple[_Factor, Table]:
    total = factor.values.sum(axis=tuple(range(1, factor.values.ndim - 1)), keepdims=True)
    return _Factor(factor.scope, factor.values / total), log_scale + np.log(total).reshape(len(total), -1)
