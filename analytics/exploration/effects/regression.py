"""Cox and logistic regression: one term at a time, and all together."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.exploration.effects.forests import Forest, per_unit, stratified_by
from oncohort.analytics.exploration.effects.outcomes import Outcome, WantedOutcome, titles
from oncohort.analytics.exploration.result import Result, sentences
from oncohort.analytics.exploration.scope import Scope
from oncohort.analytics.stats.logistic import LogisticModel
from oncohort.analytics.stats.multiple_tests import q_values
from oncohort.analytics.stats.terms import REFERENCE, TIMES
from oncohort.analytics.survival import CoxModel
from oncohort.analytics.text.wording import counted, mid_sentence
from oncohort.analytics.variables.design import Design, model_design
from oncohort.analytics.variables.persons import Persons
from oncohort.analytics.variables.variable import Variable, VariableLike

ADJUSTED, UNADJUSTED = "adjusted", "unadjusted"
_COLUMNS = ["variable", "level", "reference", "n_level", "n_events", "model"]


def regression(
    scope: Scope,
    wanted: WantedOutcome,
    by: VariableLike | None,
    adjust: VariableLike | None,
    strata: VariableLike | None,
    interactions: VariableLike | None,
    one_at_a_time: bool,
) -> Result:
    first, layers = scope.optional(by), scope.variables(strata)
    pairs = _pairs(scope, first, interactions)
    variables = [*([first] if first else []), *scope.variables(adjust)]
    variables += [each for each in dict.fromkeys(v for pair in pairs for v in pair) if each not in variables]
    if not variables:
        raise OncohortError("A regression needs a term: give `by` or `adjust`.")
    outcome = wanted.read([*variables, *layers])
    design = model_design(scope.connection, outcome.persons, variables, layers)
    outcome.check(design)
    crossed = [[design.title_of[variable] for variable in pair] for pair in pairs]
    model = outcome.fit(design, crossed)
    is_adjusted = len(design.terms) > 1
    rows = list(_rows(outcome, design, model, crossed, ADJUSTED if is_adjusted else UNADJUSTED))
    warnings, methods = list(model.warnings), list(_methods(outcome, design, model, crossed))
    columns = [*_COLUMNS, "p_interaction"] if pairs else _COLUMNS
    if one_at_a_time and is_adjusted:
        alone, cautions = _one_at_a_time(outcome, design)
        rows = [
            {"label": "One at a time", "kind": "heading"},
            *alone,
            {"label": "Adjusted", "kind": "heading"},
            *rows,
        ]
        warnings, columns = [*_left_out_of(design, outcome), *cautions, *warnings], [*columns, "q_value"]
        methods.append(
            "Each term was also fitted alone, among the persons who have it, "
            "with Benjamini-Hochberg q-values."
        )
        design = replace(design, persons=_with_any_term(outcome, design))
    forest = Forest(rows)
    tests = {"q": forest.p_values("q_value"), "Interaction p": forest.p_values("p_interaction")}
    name = f"{outcome.model} of {mid_sentence(outcome.title)}"
    worded = forest.worded("Term", outcome, **tests)
    return Result(
        table=forest.table(*columns),
        methods=sentences(*methods, *(each.method for each in [*design.terms.values(), *design.strata])),
        warnings=sentences(*warnings, *outcome.cautions(design), *design.warnings),
        **forest.parts(name, worded, outcome, design.persons, stratified_by(design.strata)),
    )


def _pairs(scope: Scope, first: Variable | None, given: VariableLike | None) -> list[tuple[Variable, ...]]:
    items = given if isinstance(given, list) else [] if given is None else [given]
    if first is None and len(items) == 2 and not any(isinstance(item, list) for item in items):
        items = [items]
    pairs = []
    for item in items:
        pair = scope.variables(item if isinstance(item, list) else [*([first] if first else []), item])
        if len(pair) != 2:
            raise OncohortError("An interaction is a pair of variables, or one variable that goes with `by`.")
        if pair[0] != pair[1] and (pair[1], pair[0]) not in pairs:
            pairs.append((pair[0], pair[1]))
    if items and not pairs:
        raise OncohortError("A variable cannot interact with itself.")
    return list(dict.fromkeys(pairs))


def _rows(
    outcome: Outcome, design: Design, model: CoxModel | LogisticModel, crossed: list[list[str]], kind: str
) -> Iterator[dict[str, Any]]:
    names = design.names | {TIMES.join(pair): TIMES.join(design.names[t] for t in pair) for pair in crossed}
    estimates = model.estimates
    n_references = estimates["term"][estimates["note"] == REFERENCE].value_counts()
    for row in estimates.to_dict("records"):
        title, level, test = row["term"], row["level"], model.interaction_tests.get(row["term"])
        label = f"{title}: {level}" if level else title
        if title in design.terms and design.terms[title].is_number:
            label = f"{title} ({per_unit(design.terms[title])})"
        elif row["reference"] and n_references[title] > 1:
            label = f"{level} against {row['reference']}"
        yield {
            "term": f"{names[title]}: {level}" if level else names[title],
            "label": label,
            "kind": row["note"],
            "estimate": row[outcome.ratio_column],
            "p_value": row["p"],
            "n": len(design.persons.records),
            "variable": title,
            "n_level": row["n_persons"],
            "model": kind,
            "p_interaction": test.p if test else np.nan,
            **{name: row[name] for name in ["lower", "upper", "level", "reference", "n_events", "note"]},
        }


def _one_at_a_time(outcome: Outcome, design: Design) -> tuple[list[dict[str, Any]], list[str]]:
    rows, warnings = [], []
    for title, reading in design.terms.items():
        alone = replace(
            design, persons=_in_strata(outcome, design).with_value(reading), terms={title: reading}
        )
        model = outcome.fit(alone)
        rows += _rows(outcome, alone, model, [], UNADJUSTED)
        warnings += [f"One at a time: {mid_sentence(warning)}" for warning in model.warnings]
    found = zip(rows, q_values([row["p_value"] for row in rows]), strict=True)
    return [row | {"term": f"{row['term']} ({UNADJUSTED})", "q_value": q} for row, q in found], warnings


def _in_strata(outcome: Outcome, design: Design) -> Persons:
    persons = outcome.persons
    for reading in design.strata:
        persons = persons.with_value(reading)
    return persons


def _with_any_term(outcome: Outcome, design: Design) -> Persons:
    persons = _in_strata(outcome, design)
    known = pd.concat([reading.values.notna() for reading in design.terms.values()], axis=1).any(axis=1)
    return persons.where(known.loc[persons.records.index], "Every term unknown")


def _left_out_of(design: Design, outcome: Outcome) -> Iterator[str]:
    n_complete = len(design.persons.records)
    if n_lacking := len(_with_any_term(outcome, design).records) - n_complete:
        yield (
            f"The adjusted model has {counted(n_complete, 'person')}, and not the "
            f"{n_lacking:,} who lack a term."
        )


def _methods(
    outcome: Outcome, design: Design, model: CoxModel | LogisticModel, crossed: list[list[str]]
) -> Iterator[str]:
    joined = "".join(f", with the interaction of {titles(design.terms[t] for t in pair)}" for pair in crossed)
    yield (
        f"{outcome.ratio}s for {mid_sentence(outcome.title)} are from one model of "
        f"{titles(design.terms.values())}"
        f"{joined}, among the persons with every value."
    )
    yield from outcome.methods(design.strata)
    if crossed:
        yield (
            "Each interaction was tested by likelihood ratio. The ratio of a term that is in an interaction "
            "holds at the other term's reference level, or at zero for a number."
        )
    if isinstance(model, CoxModel) and model.proportional_hazards:
        yield "Proportional hazards were checked by Grambsch and Therneau's test."
