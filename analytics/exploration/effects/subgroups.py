"""An effect in each subgroup, with tests of interaction."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.exploration.effects.forests import Forest
from oncohort.analytics.exploration.effects.outcomes import WantedOutcome, titles
from oncohort.analytics.exploration.effects.within import Effect, members_of
from oncohort.analytics.exploration.result import Result, sentences
from oncohort.analytics.exploration.scope import Scope
from oncohort.analytics.stats.multiple_tests import q_values
from oncohort.analytics.text.wording import counted, mid_sentence
from oncohort.analytics.variables.reading import Reading
from oncohort.analytics.variables.variable import VariableLike

EVERYONE = "All persons"


def subgroups(
    scope: Scope,
    wanted: WantedOutcome,
    by: VariableLike,
    given: VariableLike,
    adjust: VariableLike | None,
    strata: VariableLike | None,
) -> Result:
    variables = list(dict.fromkeys(scope.variables(given)))
    if not variables:
        raise OncohortError("Give one or more variables whose levels are the subgroups.")
    effect = Effect(scope, wanted, by, variables, adjust, strata)
    readings = [effect.grouping(variable) for variable in variables]
    members = [members_of(reading) for reading in readings]
    tests = [effect.interaction(list(levels.values())) for levels in members]
    p = [test.p if test else np.nan for test in tests]

    everyone = np.arange(len(effect.observed.event))
    rows = [row | {"kind": "pooled"} for row in _rows(effect, everyone, EVERYONE, EVERYONE, EVERYONE)]
    gaps: list[str] = []
    for variable, reading, levels, p_value, q in zip(
        variables, readings, members, p, q_values(p), strict=True
    ):
        test = {"p_interaction": p_value, "q_interaction": q}
        found = [
            row | test
            for level, positions in levels.items()
            for row in _rows(effect, positions, variable.describe(), level, f"{reading.title} ({level})")
        ]
        rows += [{"label": reading.title, "kind": "heading", **test}, *found]
        gaps += _gaps(reading, is_tested=not np.isnan(p_value), is_thin=any(map(effect.is_thin, found)))
    forest = Forest(rows)
    is_heading, n_tests = forest.rows["kind"] == "heading", sum(map(bool, tests))
    printed = {"Interaction p": "p_interaction"} | ({"q": "q_interaction"} if n_tests > 1 else {})
    columns = {name: forest.p_values(column).where(is_heading, "") for name, column in printed.items()}
    worded = forest.worded("Subgroup", effect.outcome, **columns).drop(columns="p")
    return Result(
        table=forest.table("subgroup", "level", "p_interaction", "q_interaction", "contrast", "n_events"),
        methods=sentences(
            *effect.methods(f"in all persons and in each subgroup of {titles(readings)}", readings),
            "Each interaction was tested by the likelihood ratio of two models of those whose subgroup is "
            "known: one with the subgroup as a further term, and one with its interaction too."
            if n_tests
            else None,
            f"The q-values are Benjamini and Hochberg's, over the {n_tests} tests of interaction."
            if n_tests > 1
            else None,
        ),
        warnings=sentences(
            *effect.cautions([row for row in rows if "where" in row]),
            *gaps,
            *effect.outcome.cautions(effect.design, readings),
        ),
        **forest.parts(
            f"{effect.title}, in subgroups", worded, effect.outcome, effect.design.persons, *effect.notes
        ),
    )


def _rows(
    effect: Effect, positions: np.ndarray, name: str, level: str, where: str
) -> Iterator[dict[str, Any]]:
    for row in effect.estimates(positions):
        label = level if len(effect.contrasts) == 1 else f"{level}, {row['contrast']}"
        term = label if name == EVERYONE else f"{name}: {label}"
        yield row | {"term": term, "label": label, "subgroup": name, "level": level, "where": where}


def _gaps(reading: Reading, *, is_tested: bool, is_thin: bool) -> Iterator[str]:
    if n_unknown := int(reading.values.isna().sum()):
        yield (
            f"{reading.title} is unknown for {counted(n_unknown, 'person')}, left "
            "out of its subgroups and test."
        )
    if not is_tested:
        yield (
            f"No test of interaction for {mid_sentence(reading.title)}: under two "
            "of its levels have a comparison."
        )
    elif is_thin:
        yield (
            f"The test of interaction for {mid_sentence(reading.title)} rests on levels with few events, "
            "so its p-value may be too small."
        )
