"""A sample's counts of substitutions as a mix of a few known signatures."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import nnls

from oncohort.analytics.stats import Floats

#: By how much a signature must lower the relative error: to be chosen, and to stay once others have joined.
#: These are the defaults of SigProfilerAssignment (Díaz-Gay et al. 2023).
GAIN_TO_ENTER, GAIN_TO_STAY = 0.05, 0.01
#: Clock-like, and found in nearly every tumor.
BACKGROUND = frozenset({"SBS1", "SBS5"})
#: Those of one cause, which are offered together.
LINKED = (
    frozenset({"SBS2", "SBS13"}),
    frozenset({"SBS7a", "SBS7b", "SBS7c", "SBS7d"}),
    frozenset({"SBS10a", "SBS10b"}),
    frozenset({"SBS17a", "SBS17b"}),
)


def fit_signatures(counts: Floats, signatures: Floats, names: Sequence[str]) -> tuple[Floats, float]:
    """Each signature's share of the calls, and the cosine similarity of the fit and the counts.

    A plain non-negative fit of all signatures explains noise with small shares of many. So those that add
    little are dropped, the background and linked signatures are offered again, and any that adds much joins.

    Args:
        counts: One for each context, not all zero.
        signatures: A row per context and a column per signature.
        names: Of those columns.
    """
    spectrum = _Spectrum(counts / np.linalg.norm(counts), signatures)
    background = {at for at, name in enumerate(names) if name in BACKGROUND}

    def with_companions(chosen: set[int]) -> set[int]:
        linked = set().union(*(group for group in LINKED if any(names[at] in group for at in chosen)))
        return chosen | background | {at for at, name in enumerate(names) if name in linked}

    fit = spectrum.pruned(spectrum.fit(set(range(len(names)))), GAIN_TO_ENTER, set())
    fit = spectrum.fit(with_companions(fit.chosen))
    while (larger := spectrum.with_best_other(fit)).error < fit.error - GAIN_TO_ENTER:
        fit = spectrum.fit(with_companions(larger.chosen))
    weights = spectrum.pruned(fit, GAIN_TO_STAY, background).weights
    if not weights.any():
        return weights, 0.0
    fitted = signatures @ weights
    return weights / weights.sum(), float(fitted @ spectrum.observed / np.linalg.norm(fitted))


@dataclass(frozen=True)
class _Fit:
    weights: Floats
    error: float

    @property
    def chosen(self) -> set[int]:
        return set(np.flatnonzero(self.weights).tolist())


@dataclass(frozen=True)
class _Spectrum:
    #: Of length 1, so that errors are relative.
    observed: Floats
    signatures: Floats

    def fit(self, offered: set[int]) -> _Fit:
        weights, columns = np.zeros(self.signatures.shape[1]), sorted(offered)
        if not columns:
            return _Fit(weights, 1)
        weights[columns], error = nnls(self.signatures[:, columns], self.observed, maxiter=10_000)
        return _Fit(weights, error)

    def pruned(self, fit: _Fit, gain: float, protected: set[int]) -> _Fit:
        """Drop the least useful signature for as long as that costs no more than `gain`."""
        while len(fit.chosen) > 1 and (droppable := fit.chosen - protected):
            columns = sorted(fit.chosen)
            chosen = self.signatures[:, columns]
            # In least squares, this is what dropping each column adds to the squared error.
            costs = fit.weights[columns] ** 2 / np.linalg.inv(chosen.T @ chosen).diagonal()
            weakest = min(droppable, key=dict(zip(columns, costs, strict=True)).__getitem__)
            smaller = self.fit((fit.chosen | protected) - {weakest})
            if smaller.error > fit.error + gain:
                break
            fit = smaller
        return fit

    def with_best_other(self, fit: _Fit) -> _Fit:
        """The fit with the one further signature that best explains what is left."""
        basis = np.linalg.qr(self.signatures[:, sorted(fit.chosen)]).Q
        new_parts = self.signatures - basis @ (basis.T @ self.signatures)
        left = self.observed - self.signatures @ fit.weights
        gains = left @ new_parts / np.linalg.norm(new_parts, axis=0).clip(min=1e-6)
        return self.fit(fit.chosen | {int(gains.argmax())})
