"""Edges that the user requires or forbids."""

from collections.abc import Iterable, Sequence

from oncohort.analytics.errors import did_you_mean
from oncohort.analytics.stats.checks import EstimatorError

Edges = Iterable[Sequence[str]]
Pairs = list[tuple[int, int]]


def resolve(required: Edges, forbidden: Edges, names: list[str], *, is_directed: bool) -> tuple[Pairs, Pairs]:
    """Both lists as positions among the names. Without direction, the lower position comes first."""
    must, must_not = (_positions(edges, names, is_directed) for edges in (required, forbidden))
    for first, second in must:
        if (first, second) in must_not:
            raise EstimatorError(
                f"The edge between '{names[first]}' and '{names[second]}' is both required and forbidden."
            )
    return must, must_not


def cycle_error(first: str, second: str) -> EstimatorError:
    return EstimatorError(
        f"The required edges form a cycle through '{first}' and '{second}'. Drop one of them."
    )


def _positions(edges: Edges, names: list[str], is_directed: bool) -> Pairs:
    pairs = []
    for edge in edges:
        if isinstance(edge, str) or len(edge) != 2:
            raise EstimatorError(
                f"An edge is a pair of names, as in [('KRAS', 'TP53')], and {edge!r} is not."
            )
        for name in edge:
            if name not in names:
                raise EstimatorError(
                    f"An edge names '{name}', which is not a feature.{did_you_mean(str(name), names)}"
                )
        first, second = map(names.index, edge)
        if first == second:
            raise EstimatorError(f"An edge cannot join '{names[first]}' to itself.")
        pairs.append((first, second) if is_directed or first < second else (second, first))
    return list(dict.fromkeys(pairs))
