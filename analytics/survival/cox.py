"""Cox regression and its check of proportional hazards, as R's `coxph` and `cox.zph` give them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.stats import Floats
from oncohort.analytics.stats.fitting import UNBOUNDED, Fit
from oncohort.analytics.stats.significance import ChiSquare
from oncohort.analytics.stats.terms import Terms, estimate_cautions
from oncohort.analytics.survival.curves import kaplan_meier
from oncohort.analytics.survival.follow_up import RiskSets
from oncohort.analytics.survival.partial_likelihood import TimeToEvent
from oncohort.analytics.text.display import Shown
from oncohort.analytics.text.wording import counted, p_value


@dataclass(frozen=True, eq=False, repr=False)
class CoxModel(Shown):
    """The result of `cox_regression`."""

    #: A row per number, and per level of a category: `term`, `level`, `n_persons`, `n_events`, `coefficient`,
    #: `standard_error`, `hazard_ratio`, `lower`, `upper`, `p`, a `note` where there is no estimate,
    #: and the `reference` level that a ratio is against.
    estimates: pd.DataFrame
    #: The test of each term. A small p says that its hazard ratio changes with time.
    proportional_hazards: dict[str, ChiSquare]
    #: The test of all terms together; None if no term has an estimate.
    overall_proportional_hazards: ChiSquare | None
    n_persons: int
    n_events: int
    #: The likelihood ratio test of each interaction.
    interaction_tests: dict[str, ChiSquare] = field(default_factory=dict)

    @property
    def warnings(self) -> list[str]:
        return list(self._warnings())

    def _warnings(self) -> Iterator[str]:
        unbounded = "No finite hazard ratio, as when a group has no event"
        yield from estimate_cautions(self.estimates, self.n_events, unbounded)
        for term, test in self.proportional_hazards.items():
            if test.p < 0.05:
                yield f"{term}: hazards are not proportional ({p_value(test.p)}), so its ratio is an average."

    def _heading(self) -> str:
        return f"Cox model: {counted(self.n_persons, 'person')}, {counted(self.n_events, 'event')}"

    def _rows(self) -> pd.DataFrame:
        return self.estimates[["term", "level", "n_persons", "hazard_ratio", "lower", "upper", "p", "note"]]


def cox_regression(
    months: ArrayLike,
    event: ArrayLike,
    covariates: pd.DataFrame,
    *,
    strata: ArrayLike | None = None,
    entry: ArrayLike | None = None,
    interactions: Iterable[Sequence[str]] = (),
) -> CoxModel:
    """Fit Cox's model (JRSS B 34, 1972) with Efron's ties, and test its proportional hazards.

    Args:
        months: Each person's time to the event or to censoring.
        event: Whether the event was seen then.
        covariates: A row per person, with nothing missing. A column that is not numeric is a category,
            and its first level is the reference.
        strata: If given, each stratum has a baseline hazard of its own.
        entry: When each came under observation, if that was after time 0.
        interactions: Pairs of covariates, by name, whose products are further terms.
    """
    sets = RiskSets(months, event, entry, strata)
    if not len(sets):
        raise OncohortError("A Cox model needs at least one event.")
    observed = TimeToEvent(sets)
    terms = Terms.of(observed, covariates, interactions)
    fit = terms.fit(observed)
    by_term: dict[str, ChiSquare] = {}
    overall = None
    if fit.is_fitted.any():
        progress = 1 - kaplan_meier(months, event, entry=entry).just_before(sets.months)
        by_term, overall = _proportional_hazards(observed, fit, progress, np.array(terms.names))
    return CoxModel(
        terms.estimates(observed, fit, "hazard_ratio"),
        by_term,
        overall,
        len(sets.event),
        int(sets.event.sum()),
        terms.interaction_tests(observed, fit),
    )


def _proportional_hazards(
    observed: TimeToEvent, fit: Fit, progress: Floats, names: NDArray[np.str_]
) -> tuple[dict[str, ChiSquare], ChiSquare | None]:
    """The score test of a coefficient that changes with time (Grambsch and Therneau, Biometrika 81, 1994)."""
    likelihood, terms = observed.likelihood(fit.standardized), names[fit.is_fitted]
    is_finite = fit.notes[fit.is_fitted] != UNBOUNDED
    time = progress - np.average(progress, weights=observed.sets.events())
    score = time @ likelihood.schoenfeld_residuals(fit.maximum)
    fixed, mixed, changing = (likelihood.information(fit.maximum, time**power) for power in range(3))
    variance = changing - mixed @ np.linalg.pinv(fixed, hermitian=True) @ mixed

    def test(is_tested: NDArray[np.bool_]) -> ChiSquare | None:
        block = variance[np.ix_(is_tested, is_tested)]
        if not is_tested.any() or np.linalg.eigvalsh(block).min() < 1e-9:
            return None
        return ChiSquare.of(float(score[is_tested] @ np.linalg.solve(block, score[is_tested])), len(block))

    by_term = {str(term): test(is_finite & (terms == term)) for term in terms}
    return {term: found for term, found in by_term.items() if found}, test(is_finite)
