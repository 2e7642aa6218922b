"""Cox's partial likelihood with Efron's ties.

It equals that of statsmodels' `PHReg`, which loops over times in Python. It also weights the information by
time, which the test of proportional hazards needs.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from oncohort.analytics.stats import Floats
from oncohort.analytics.stats.fitting import distinct
from oncohort.analytics.survival.follow_up import MergedSets, RiskSets

#: Counting by kind pays while its tables have at most this many cells for each person.
_MOST_CELLS = 8


class _Counted:
    def __init__(self, sets: RiskSets | MergedSets) -> None:
        self._sets, self.event = sets, sets.event
        counts = sets.events().astype(np.intp)
        set_of_event = np.repeat(np.arange(len(counts)), counts)
        rank_in_tie = np.arange(len(set_of_event)) - (np.cumsum(counts) - counts)[set_of_event]
        self._ties = _Ties(counts, set_of_event, rank_in_tie / counts[set_of_event])

    def likelihood(self, columns: Floats) -> "PartialLikelihood":
        return PartialLikelihood(self._sets, self._ties, columns)


class TimeToEvent(_Counted):
    """Follow-up, as a Cox model observes it."""

    def __init__(self, sets: RiskSets) -> None:
        super().__init__(sets)
        self.sets = sets

    def merged(
        self, positions: NDArray[np.intp], kinds: NDArray[np.intp] | None
    ) -> tuple[_Counted, NDArray[np.intp]]:
        sets = self.sets.among(positions)
        if kinds is not None:
            examples, rows = distinct(kinds)
            if len(examples) * len(sets) <= _MOST_CELLS * len(positions):
                return _Counted(MergedSets(sets, rows)), examples
        return _Counted(sets), np.arange(len(positions))

    def presence(self, is_member: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return self.sets.at_risk(is_member) > 0


class _Ties(NamedTuple):
    #: By risk set: its number of events.
    counts: NDArray[np.intp]
    set_of_event: NDArray[np.intp]
    #: By event. When d are tied, Efron's k-th sees the risk set less k/d of each of them.
    gone: Floats


class _Sums(NamedTuple):
    log_likelihood: float
    #: Each person's relative risk.
    risk: Floats
    #: By column and risk set: its sum weighted by risk, over those at risk and over those with the event.
    at_risk: Floats
    tied: Floats
    #: By risk set, the sums over its events of 1/t, g/t, 1/t², g/t² and g²/t², where g is the share of the
    #: tied that is gone and t the risk that is left.
    efron: list[Floats]


class PartialLikelihood:
    def __init__(self, sets: RiskSets | MergedSets, ties: _Ties, columns: Floats) -> None:
        self.sets, self.ties, self.columns = sets, ties, columns
        self._of_events = self.sets.event @ columns
        self._last: tuple[bytes, _Sums] | None = None

    def log_likelihood(self, coefficients: Floats) -> float:
        return self._sums(coefficients).log_likelihood

    def score(self, coefficients: Floats) -> Floats:
        sums = self._sums(coefficients)
        return self._of_events - sums.at_risk @ sums.efron[0] + sums.tied @ sums.efron[1]

    def schoenfeld_residuals(self, coefficients: Floats) -> Floats:
        """A row per risk set, summed over its events."""
        sums, observed = self._sums(coefficients), [self.sets.events(column) for column in self.columns.T]
        return (np.array(observed) - sums.at_risk * sums.efron[0] + sums.tied * sums.efron[1]).T

    def information(self, coefficients: Floats, weights: Floats | None = None) -> Floats:
        """The sum, over events, of the columns' variance among those at risk. Each set can have a weight."""
        _, risk, at_risk, tied, efron = self._sums(coefficients)
        hazard, gone, both_left, one_gone, both_gone = efron if weights is None else weights * np.array(efron)
        exposure = self.sets.accumulated(hazard, spared=gone)
        mixed = (at_risk * one_gone) @ tied.T
        means = (at_risk * both_left) @ at_risk.T - mixed - mixed.T + (tied * both_gone) @ tied.T
        return (self.columns.T * (risk * exposure)) @ self.columns - means

    def _sums(self, coefficients: Floats) -> _Sums:
        """They are cached, since the optimizer asks for three things at the same coefficients."""
        if self._last is None or self._last[0] != coefficients.tobytes():
            self._last = coefficients.tobytes(), self._summed(coefficients)
        return self._last[1]

    def _summed(self, coefficients: Floats) -> _Sums:
        counts, set_of_event, gone = self.ties
        risk = np.exp(np.clip(self.columns @ coefficients, -200, 200))
        at_risk, tied = self.sets.totals_of_rows(np.vstack([risk, self.columns.T * risk]))
        # Rounding can leave less at risk than the tied themselves.
        total, of_tied = np.maximum(at_risk[0], tied[0]), tied[0]
        left = total[set_of_event] - gone * of_tied[set_of_event]
        height = self._of_events @ coefficients - np.log(left).sum()
        hazard = np.bincount(set_of_event, np.reciprocal(left, out=left))
        both_left = np.bincount(set_of_event, np.square(left, out=left))
        # Since g is (total - t) / of_tied, the other sums follow without a further pass over the events.
        spared, one_gone = (total * hazard - counts) / of_tied, (total * both_left - hazard) / of_tied
        efron = [hazard, spared, both_left, one_gone, (total * one_gone - spared) / of_tied]
        return _Sums(float(height), risk, at_risk[1:], tied[1:], efron)
