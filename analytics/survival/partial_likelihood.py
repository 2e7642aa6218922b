"""Cox's partial likelihood with Efron's ties.

It equals that of statsmodels' `PHReg`, which loops over times in Python. It also weights the information by
time, which the test of proportional hazards needs.
"""

from typing import NamedTuple

import numpy as np
from statsmodels.base.model import LikelihoodModel

from oncohort.analytics.stats import Floats
from oncohort.analytics.survival.follow_up import RiskSets


class _Sums(NamedTuple):
    #: Each person's relative risk.
    risk: Floats
    #: By event: the summed risk of its set, and the set's mean covariates weighted by risk.
    total: Floats
    mean: Floats


class PartialLikelihood(LikelihoodModel):
    def __init__(self, sets: RiskSets, covariates: Floats) -> None:
        super().__init__(sets.event.astype(float), covariates, hasconst=False)
        self.sets = sets
        persons = np.flatnonzero(sets.event)
        #: The persons with an event, in the order of their sets, and each one's set.
        self.failed = persons[np.argsort(sets.stop[persons], kind="stable")]
        self.set_of_event = sets.stop[self.failed] - 1
        # Efron: when d events are tied, the k-th sees the risk set less k/d of each of them.
        rank_in_tie = np.arange(len(persons)) - np.searchsorted(self.set_of_event, self.set_of_event)
        self._gone = rank_in_tie / sets.events()[self.set_of_event]
        self._last: tuple[bytes, _Sums] | None = None

    def loglike(self, params: Floats) -> float:
        risk, total, _ = self._sums(params)
        return float(np.log(risk[self.failed] / total).sum())

    def score(self, params: Floats) -> Floats:
        return self.schoenfeld_residuals(params).sum(axis=0)

    def hessian(self, params: Floats) -> Floats:
        return -self.information(params, np.ones(len(self.failed)))

    def schoenfeld_residuals(self, params: Floats) -> Floats:
        """A row per event."""
        return self.exog[self.failed] - self._sums(params).mean

    def information(self, params: Floats, weights: Floats) -> Floats:
        """The weighted sum, over events, of the covariates' variance among those at risk."""
        risk, total, mean = self._sums(params)
        hazard = weights / total
        exposure = self.sets.accumulated(np.bincount(self.set_of_event, hazard))
        exposure[self.failed] -= np.bincount(self.set_of_event, hazard * self._gone)[self.set_of_event]
        return (self.exog.T * (risk * exposure)) @ self.exog - (mean.T * weights) @ mean

    def _sums(self, params: Floats) -> _Sums:
        """The sums are cached, since the optimizer asks for three things at the same parameters."""
        if self._last is None or self._last[0] != params.tobytes():
            risk = np.exp(np.clip(self.exog @ params, -200, 200))
            sums = np.column_stack([self._among_those_left(row) for row in [risk, *(self.exog.T * risk)]])
            # Rounding can leave less than the person's own share.
            total = np.maximum(sums[:, 0], risk[self.failed] * (1 - self._gone))
            self._last = params.tobytes(), _Sums(risk, total, sums[:, 1:] / total[:, None])
        return self._last[1]

    def _among_those_left(self, weights: Floats) -> Floats:
        at_risk, tied = self.sets.at_risk(weights), self.sets.events(weights)
        return at_risk[self.set_of_event] - self._gone * tied[self.set_of_event]
