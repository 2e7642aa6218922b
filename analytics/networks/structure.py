"""Which feature depends on which."""

import numpy as np

from oncohort.analytics.networks.counts import PairCounts

#: Each feature's parent feature, or None. Parents come before their children.
Forest = dict[int, int | None]

#: Weights that differ only by rounding error are ties.
WEIGHT_DECIMALS = 12


def spanning_forest(counts: PairCounts, root: int) -> Forest:
    """The maximum spanning forest on conditional mutual information, directed away from `root`.

    A pair's weight is scaled by the share of rows that have both features, which makes it the gain in
    log-likelihood per row: otherwise chance would favour the pairs that are seldom seen together.
    Ties go to the earlier columns, and a tree that lacks `root` starts from its first column.
    """
    weights = counts.conditional_mutual_information() * counts.n_together() / counts.classes.sum()
    candidates = np.argwhere(np.triu(counts.vary_together(), k=1))
    heaviest_first = np.argsort(-weights[tuple(candidates.T)].round(WEIGHT_DECIMALS), kind="stable")

    tree_of = np.arange(len(weights))
    neighbours: list[list[int]] = [[] for _ in weights]
    for first, second in candidates[heaviest_first].tolist():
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
