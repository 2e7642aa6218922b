"""Which feature depends on which."""

import numpy as np

from oncohort.analytics.networks.constraints import Pairs, cycle_error
from oncohort.analytics.networks.counts import PairCounts
from oncohort.analytics.stats.checks import EstimatorError

#: Each feature's parent feature, or None. Parents come before their children.
Forest = dict[int, int | None]

#: Weights that differ only by rounding error are ties.
WEIGHT_DECIMALS = 12


def heaviest_first(counts: PairCounts) -> Pairs:
    """The pairs of features that vary together, by conditional mutual information; ties to earlier columns.

    A pair's weight is scaled by the share of rows that have both features, which makes it the gain in
    log-likelihood per row: otherwise chance would favour the pairs that are seldom seen together.
    """
    weights = counts.conditional_mutual_information() * counts.n_together() / max(counts.classes.sum(), 1)
    candidates = np.argwhere(np.triu(counts.vary_together(), k=1))
    order = np.argsort(-weights[tuple(candidates.T)].round(WEIGHT_DECIMALS), kind="stable")
    return [(first, second) for first, second in candidates[order].tolist()]


def spanning_forest(counts: PairCounts, root: int, required: Pairs, candidates: Pairs) -> Forest:
    """The required pairs, then each candidate in turn that closes no cycle (Kruskal).

    Arcs point away from `root`, and a tree that lacks it starts from its first column.
    """
    names = list(counts.states)
    tree_of = np.arange(len(names))
    neighbours: list[list[int]] = [[] for _ in names]
    for turn, (first, second) in enumerate([*required, *candidates]):
        if turn < len(required):
            if tree_of[first] == tree_of[second]:
                raise cycle_error(names[first], names[second])
            if not counts.n_together()[first, second]:
                raise EstimatorError(
                    f"No row has both '{names[first]}' and '{names[second]}', so an edge cannot be required."
                )
        if tree_of[first] != tree_of[second]:
            tree_of[tree_of == tree_of[second]] = tree_of[first]
            neighbours[first].append(second)
            neighbours[second].append(first)
    return _direct(neighbours, root)


def _direct(neighbours: list[list[int]], root: int) -> Forest:
    forest: Forest = {}
    for start in [root, *range(len(neighbours))]:
        pending: list[tuple[int, int | None]] = [(start, None)]
        while pending:
            feature, parent = pending.pop()
            if feature not in forest:
                forest[feature] = parent
                pending += [(child, feature) for child in neighbours[feature]]
    return forest
