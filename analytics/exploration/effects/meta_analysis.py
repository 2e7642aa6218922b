"""An effect in each study, or in each level of any variable, and pooled over them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.exploration.effects.forests import Forest
from oncohort.analytics.exploration.effects.outcomes import WantedOutcome
from oncohort.analytics.exploration.effects.within import Effect, members_of
from oncohort.analytics.exploration.result import Result, sentences
from oncohort.analytics.exploration.scope import Scope
from oncohort.analytics.stats.fitting import wald_ratios
from oncohort.analytics.stats.pooling import Heterogeneity, Pooled, heterogeneity, pool
from oncohort.analytics.text.wording import mid_sentence, p_value, sentence
from oncohort.analytics.variables.variable import VariableLike

FIXED, RANDOM = "Fixed effect", "Random effects"
METHODS = {"REML": "restricted maximum likelihood", "DL": "DerSimonian and Laird's method"}
#: With fewer, the variance between them is hardly known.
MIN_FOR_RANDOM_EFFECTS = 5


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class MetaAnalysisResult(Result):
    """Its table has a row for each level with an estimate, and then the two pooled ones."""

    #: None if under two levels have an estimate, so that nothing is pooled.
    heterogeneity: Heterogeneity | None

    def _notes(self) -> Iterator[str]:
        if self.heterogeneity:
            yield f"{sentence(_in_words(self.heterogeneity))}."
        yield from super()._notes()


def meta_analysis(
    scope: Scope,
    wanted: WantedOutcome,
    by: VariableLike,
    across: VariableLike,
    adjust: VariableLike | None,
    strata: VariableLike | None,
    method: str,
) -> MetaAnalysisResult:
    if (method := str(method).upper()) not in METHODS:
        raise OncohortError(f"The method is {' or '.join(METHODS)}, not '{method}'.")
    variable = scope.variable(across)
    effect = Effect(scope, wanted, by, [variable], adjust, strata)
    if len(effect.contrasts) > 1:
        raise OncohortError(
            "A meta-analysis pools one ratio, and "
            f"{mid_sentence(effect.reading.title)} has more than two levels. "
            "Merge them, or keep two."
        )
    reading = effect.grouping(variable)
    name = mid_sentence(reading.title)
    rows = [
        effect.estimates(positions)[0] | {"term": level, "label": level, "where": level, "is_pooled": False}
        for level, positions in members_of(reading).items()
    ]
    warnings, usable = list(effect.cautions(rows)), [row for row in rows if not row["note"]]
    persons = effect.design.persons.with_value(reading)
    has_estimate = reading.values.loc[persons.records.index].isin([row["term"] for row in usable])
    persons = persons.where(has_estimate, f"No estimate in their {name}")
    if not usable:
        raise OncohortError(" ".join([f"No {name} has an estimate, so there is nothing to pool.", *warnings]))
    methods, spread = list(effect.methods(f"in each {name}", [reading])), None
    if len(usable) == 1:
        warnings.insert(0, f"Only one {name} has an estimate, so nothing is pooled.")
    else:
        spread, pooled = _pooled_rows(usable, by_moments=method == "DL")
        rows += pooled
        methods.append(
            f"The {len(usable)} log ratios were pooled by inverse variance, as a "
            "fixed effect and as random effects "
            f"whose variance was estimated by {METHODS[method]}. Heterogeneity is "
            "given as I², τ² and Cochran's Q."
        )
        if len(usable) < MIN_FOR_RANDOM_EFFECTS:
            warnings.append(
                f"With only {len(usable)} estimates, heterogeneity is hardly known, "
                "and the interval of the random "
                "effects may be too narrow."
            )
    forest = Forest(rows)
    weights = {
        f"Weight, {kind}": forest.rows[column].map(lambda share: "" if np.isnan(share) else f"{share:.1%}")
        for kind, column in [("fixed", "weight_fixed"), ("random", "weight")]
        if spread
    }
    worded = forest.worded(reading.title, effect.outcome, **weights)
    table = forest.table("n_events", "is_pooled", "weight_fixed", "weight")
    notes = [*effect.notes, _in_words(spread) if spread else None]
    cautions = effect.outcome.cautions(replace(effect.design, persons=persons), [reading])
    return MetaAnalysisResult(
        table=table.rename(columns={"weight": "weight_random"}),
        methods=sentences(*methods),
        warnings=sentences(*warnings, *cautions),
        heterogeneity=spread,
        **forest.parts(f"{effect.title}, in each {name}", worded, effect.outcome, persons, *notes),
    )


def _pooled_rows(rows: list[dict[str, Any]], by_moments: bool) -> tuple[Heterogeneity, list[dict[str, Any]]]:
    """Also gives each of the rows its weights."""
    estimates = np.array([row["coefficient"] for row in rows])
    variances = np.array([row["standard_error"] for row in rows]) ** 2
    spread = heterogeneity(estimates, variances, by_moments=by_moments)
    fixed, random = pool(estimates, variances), pool(estimates, variances, spread.tau_squared)
    for row, weight_fixed, weight in zip(rows, fixed.weights, random.weights, strict=True):
        row |= {"weight_fixed": weight_fixed, "weight": weight}
    counts = {name: sum(row[name] for row in rows) for name in ("n", "n_events")}
    return spread, [_pooled_row(FIXED, fixed) | counts, _pooled_row(RANDOM, random) | counts]


def _pooled_row(name: str, pooled: Pooled) -> dict[str, Any]:
    figures = wald_ratios(np.array([pooled.estimate]), np.array([pooled.standard_error]))
    named = {
        name: each[0] for name, each in zip(["estimate", "lower", "upper", "p_value"], figures, strict=True)
    }
    return {"term": name, "label": name, "kind": "pooled", "is_pooled": True, **named}


def _in_words(spread: Heterogeneity) -> str:
    test = spread.test
    return (
        f"heterogeneity: I² = {spread.i_squared:.0%}, τ² = {spread.tau_squared:.3f}, "
        f"Q = {test.chi_square:.2f} on {test.degrees_of_freedom} df, {p_value(test.p)}"
    )
