"""What the analyst knows before the samples are seen: the structure prior, and any fixed cuts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from oncohort.analytics.errors import did_you_mean
from oncohort.analytics.rules.inputs import Samples
from oncohort.analytics.stats.checks import EstimatorError, require_number
from oncohort.analytics.text.wording import some_of

Names = str | Iterable[str] | None


@dataclass(frozen=True, eq=False)
class Knowledge:
    #: Each feature's weight in the prior: above 0 if expected, below 0 if unwanted.
    leaning: NDArray[np.float64]
    #: The cuts that were given, by the position of their feature.
    fixed_cuts: dict[int, list[float]]


def read_knowledge(
    samples: Samples,
    expected: Names,
    unwanted: Names,
    weights: Mapping[str, float] | None,
    cuts: Mapping[str, Sequence[float]] | None,
    discovery: bool,
) -> Knowledge:
    positions = {name: at for at, name in enumerate(samples.names)}
    favoured = known_names("expected", expected, positions)
    penalised = known_names("unwanted", unwanted, positions)
    if both := sorted({*favoured} & {*penalised}):
        raise EstimatorError(f"A feature cannot be both expected and unwanted: {some_of(both)}.")
    if discovery:
        favoured, penalised = [], favoured + penalised
    is_constant = samples.is_constant()
    if constant := [name for name in favoured if is_constant[positions[name]]]:
        raise EstimatorError(
            f"No rule can use an expected feature that is constant or empty: {some_of(constant)}."
        )

    leaning = np.zeros(len(positions))
    leaning[[positions[name] for name in favoured]] = 1
    leaning[[positions[name] for name in penalised]] = -1
    weights = dict({} if weights is None else weights)
    for name, weight in zip(known_names("weights", weights, positions), weights.values(), strict=True):
        require_number(f"The weight of {name}", weight, may_be_zero=True)
        if not leaning[positions[name]]:
            raise EstimatorError(f"{name} has a weight, and is neither expected nor unwanted.")
        leaning[positions[name]] *= weight

    cuts = dict({} if cuts is None else cuts)
    fixed = {name: np.arange(len(states) - 1) + 0.5 for name, states in samples.states.items()}
    for name, given in zip(known_names("cuts", cuts, positions), cuts.values(), strict=True):
        numbers = np.atleast_1d(given)
        if name in samples.states or numbers.dtype.kind not in "iuf" or not np.isfinite(numbers).all():
            raise EstimatorError(
                f"{name} cannot be cut at {given!r}: its values and its cuts must be numbers."
            )
        fixed[name] = np.unique(numbers.astype(float))
    return Knowledge(leaning, {positions[name]: numbers.tolist() for name, numbers in fixed.items()})


def known_names(argument: str, names: Names, features: Mapping[str, int]) -> list[str]:
    """The names as a list, once it is sure that each is a feature."""
    listed = [] if names is None else [names] if isinstance(names, str) else [str(name) for name in names]
    if unknown := [name for name in listed if name not in features]:
        raise EstimatorError(
            f"`{argument}` names {some_of(unknown)}, which X has no column for."
            + did_you_mean(unknown[0], features)
        )
    return listed
