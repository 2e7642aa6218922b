"""One variable's effect, fitted again in each level of another."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.exploration.effects.forests import per_unit, stratified_by
from oncohort.analytics.exploration.effects.outcomes import WantedOutcome, titles
from oncohort.analytics.exploration.result import of_persons
from oncohort.analytics.exploration.scope import Scope
from oncohort.analytics.stats.fitting import (
    NO_INFORMATION,
    UNBOUNDED,
    fit_columns,
    likelihood_ratio,
    wald_ratios,
)
from oncohort.analytics.stats.significance import ChiSquare
from oncohort.analytics.stats.terms import EVENTS_PER_COEFFICIENT, Terms
from oncohort.analytics.text.wording import mid_sentence, some_of
from oncohort.analytics.variables.design import model_design
from oncohort.analytics.variables.grouping import every_group
from oncohort.analytics.variables.reading import Reading
from oncohort.analytics.variables.variable import Variable, VariableLike

MAX_LEVELS = 100


class Effect:
    """The model of `by` and its adjustments, with its columns built once for all the fits."""

    def __init__(
        self,
        scope: Scope,
        wanted: WantedOutcome,
        by: VariableLike,
        groupings: list[Variable],
        adjust: VariableLike | None,
        strata: VariableLike | None,
    ) -> None:
        variables, layers = [scope.variable(by), *scope.variables(adjust)], scope.variables(strata)
        self.outcome = wanted.read([*variables, *layers, *groupings])
        self.design = model_design(scope.connection, self.outcome.persons, variables, layers).complete()
        self.outcome.check(self.design)
        self.reading, *self.adjustments = self.design.terms.values()
        self.observed = self.outcome.observed(self.design)
        terms = Terms.of(self.observed, self.design.covariates())
        #: The first columns.
        self.contrasts = [row for row in terms.contrasts if row.term == self.reading.title]
        self._columns, self._names, self._kinds = terms.columns(), terms.names, terms.kinds()
        if not (self.contrasts and np.ptp(self._columns[:, 0])):
            reasons = of_persons(self.design.persons.exclusions).items()
            left_out = "; ".join(f"{reason} ({n:,})" for reason, n in reasons)
            raise OncohortError(
                f"Everyone here has the same {mid_sentence(self.reading.title)}, so "
                "there is nothing to compare." + (f" Left out: {left_out}." if left_out else "")
            )

    def grouping(self, variable: Variable) -> Reading:
        """A variable's levels, for the model's persons."""
        reading = every_group(variable.read(self.outcome.scope.connection, self.design.persons.records))
        if (n_levels := reading.values.nunique()) > MAX_LEVELS:
            raise OncohortError(
                f"{reading.title} has {n_levels:,} levels. Merge them into {MAX_LEVELS} or fewer."
            )
        return reading

    def estimates(self, positions: NDArray[np.intp]) -> list[dict[str, Any]]:
        """A forest's row for each contrast, among the persons at these positions."""
        observed, rows = self.observed.merged(
            positions, None if self._kinds is None else self._kinds[positions]
        )
        fit = fit_columns(observed, self._columns.T[:, positions[rows]].T, self._names)
        figures = [fit.coefficients, fit.standard_errors, *wald_ratios(fit.coefficients, fit.standard_errors)]
        names = ["coefficient", "standard_error", "estimate", "lower", "upper", "p_value"]
        shared = {"n": len(positions), "n_events": int(observed.event.sum()), "n_fitted": fit.is_fitted.sum()}
        return [
            {name: each[at] for name, each in zip(names, figures, strict=True)}
            | shared
            | {"note": fit.notes[at], "contrast": self.contrast(at)}
            for at in range(len(self.contrasts))
        ]

    def interaction(self, members: list[NDArray[np.intp]]) -> ChiSquare | None:
        """The likelihood ratio test of an effect that differs between these sets of persons."""
        if len(members) < 2:
            return None
        positions = np.concatenate(members)
        level = np.repeat(np.arange(len(members)), [len(each) for each in members])
        kinds = None if self._kinds is None else self._kinds[positions] * len(members) + level
        observed, rows = self.observed.merged(positions, kinds)
        columns, indicators = (
            self._columns.T[:, positions[rows]],
            level[rows] == np.arange(1, len(members))[:, None],
        )
        products = (indicators[:, None] * columns[: len(self.contrasts)]).reshape(-1, len(rows))
        shared = np.vstack([columns, indicators])
        models = (shared, np.vstack([shared, products]))
        return likelihood_ratio(*(fit_columns(observed, each.T, [""] * len(each)) for each in models))

    def contrast(self, at: int) -> str:
        """As in 'Mutated against Wild type'."""
        row = self.contrasts[at]
        if not row.level:
            return per_unit(self.reading)
        return f"{row.level} against {row.reference}" if row.reference else row.level

    @property
    def title(self) -> str:
        return f"{self.outcome.title} by {mid_sentence(self.reading.title)}"

    @property
    def notes(self) -> list[str | None]:
        """For a figure."""
        return [
            self.contrast(0) if len(self.contrasts) == 1 else None,
            f"adjusted for {titles(self.adjustments)}" if self.adjustments else None,
            stratified_by(self.design.strata),
        ]

    def methods(self, where: str, groupings: list[Reading]) -> Iterator[str]:
        contrasts = "; ".join(map(self.contrast, range(len(self.contrasts))))
        adjusted = f", adjusted for {titles(self.adjustments)}" if self.adjustments else ""
        yield (
            f"The {self.outcome.ratio.lower()} of {mid_sentence(self.reading.title)} ({contrasts}) for "
            f"{mid_sentence(self.outcome.title)} was estimated by a separate model {where}{adjusted}."
        )
        yield from self.outcome.methods(self.design.strata)
        yield from (each.method for each in [*self.design.terms.values(), *self.design.strata])
        yield from (f"{each.title}: {mid_sentence(each.method)}" for each in groupings if each.method)

    def is_thin(self, row: dict[str, Any]) -> bool:
        """Whether a row of `estimates` has too few events for the large-sample intervals and tests."""
        count = self.outcome.limiting_count(row["n_events"], row["n"])
        return row["note"] == UNBOUNDED or count < EVENTS_PER_COEFFICIENT * row["n_fitted"]

    def cautions(self, rows: list[dict[str, Any]]) -> Iterator[str]:
        """About the rows of `estimates`, each given a `where`."""
        ratio = self.outcome.ratio.lower()
        found = {
            f"No {ratio}, for want of an event or of both sides of the comparison": [
                row for row in rows if row["note"] == NO_INFORMATION
            ],
            f"No finite {ratio}, as when one side has no event": [
                row for row in rows if row["note"] == UNBOUNDED
            ],
            f"Too few events for a reliable interval (under {EVENTS_PER_COEFFICIENT} for each coefficient)": [
                row for row in rows if not row["note"] and self.is_thin(row)
            ],
        }
        for problem, affected in found.items():
            if affected:
                yield f"{problem}: {some_of(dict.fromkeys(row['where'] for row in affected), 12)}."
        yield from self.design.warnings


def members_of(reading: Reading) -> dict[str, NDArray[np.intp]]:
    """The positions of each level's persons. A level that nobody has is left out."""
    codes = reading.values.cat.codes.to_numpy()
    members = {level: np.flatnonzero(codes == code) for code, level in enumerate(reading.levels)}
    return {level: positions for level, positions in members.items() if len(positions)}
