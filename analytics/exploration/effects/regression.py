"""Cox and logistic regression: one term at a time, and all together."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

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
from oncohort.analytics.variables.variable import Variable, VariableLike

ADJUSTED, UNADJUSTED = "adjusted", "unadjusted"
_COLUMNS = ["variable", "level", "reference", "n_level", "n_events", "model"]


class _Fitted(NamedTuple):
    #: With the persons who are in any of the rows.
    design: Design
    rows: list[dict[str, Any]]
    methods: list[str]
    warnings: list[str]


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
    crossed = [[design.title_of[variable] for variable in pair] for pair in pairs]
    is_each_alone = one_at_a_time and len(design.terms) > 1
    design, rows, methods, warnings = (_alone_and_together if is_each_alone else _together)(
        outcome, design, crossed
    )
    forest = Forest(rows)
    columns = [*_COLUMNS, *(["p_interaction"] if pairs else []), *(["q_value"] if is_each_alone else [])]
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
    outcome: Outcome, design: Design, model: CoxModel | LogisticModel, crossed: list[list[str]]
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
            "model": ADJUSTED if len(design.terms) > 1 else UNADJUSTED,
            "p_interaction": test.p if test else np.nan,
            **{name: row[name] for name in ["lower", "upper", "level", "reference", "n_events", "note"]},
        }


def _together(outcome: Outcome, design: Design, crossed: list[list[str]]) -> _Fitted:
    design = design.complete()
    outcome.check(design)
    model = outcome.fit(design, crossed)
    rows = list(_rows(outcome, design, model, crossed))
    return _Fitted(design, rows, list(_methods(outcome, design, model, crossed)), model.warnings)


def _alone_and_together(outcome: Outcome, design: Design, crossed: list[list[str]]) -> _Fitted:
    """A model that cannot be fitted gives a warning, and does not stop the others."""
    persons = replace(design, terms={}).complete().persons
    known = pd.concat([reading.values.notna() for reading in design.terms.values()], axis=1).any(axis=1)
    anyone = replace(design, persons=persons.where(known.loc[persons.records.index], "Every term unknown"))
    alone, warnings = [], []
    for title, reading in design.terms.items():
        try:
            fitted = _together(outcome, replace(anyone, terms={title: reading}), [])
        except OncohortError as error:
            warnings.append(f"{title} alone has no model. {error}")
        else:
            alone += fitted.rows
            warnings += [f"One at a time: {mid_sentence(warning)}" for warning in fitted.warnings]
    if not alone:
        raise OncohortError(" ".join(warnings))
    rows: list[dict[str, Any]] = [{"label": "One at a time", "kind": "heading"}]
    for row, q in zip(alone, q_values([row["p_value"] for row in alone]), strict=True):
        rows.append(row | {"term": f"{row['term']} ({UNADJUSTED})", "q_value": q})
    method = (
        f"Unadjusted {outcome.ratio.lower()}s are from a model of each of {titles(design.terms.values())} "
        "alone, among the persons who have it, with Benjamini-Hochberg q-values."
    )
    try:
        joint = _together(outcome, anyone, crossed)
    except OncohortError as error:
        methods = [method, *outcome.methods(design.strata)]
        return _Fitted(anyone, rows, methods, [f"There is no adjusted model. {error}", *warnings])
    n_complete = len(joint.design.persons.records)
    if n_lacking := len(anyone.persons.records) - n_complete:
        warnings.insert(
            0, f"The adjusted model has {counted(n_complete, 'person')}: {n_lacking:,} lack a term."
        )
    rows += [{"label": "Adjusted", "kind": "heading"}, *joint.rows]
    return _Fitted(anyone, rows, [*joint.methods, method], [*warnings, *joint.warnings])


def _methods(
    outcome: Outcome, design: Design, model: CoxModel | LogisticModel, crossed: list[list[str]]
) -> Iterator[str]:
    joined = "".join(f", with the interaction of {titles(design.terms[t] for t in pair)}" for pair in crossed)
    yield (
        f"{outcome.ratio}s for {mid_sentence(outcome.title)} are from one model of "
        f"{titles(design.terms.values())}{joined}, among the persons with every value."
    )
    yield from outcome.methods(design.strata)
    if crossed:
        yield (
            "Each interaction was tested by likelihood ratio. The ratio of a term that is in an interaction "
            "holds at the other term's reference level, or at zero for a number."
        )
    if isinstance(model, CoxModel) and model.proportional_hazards:
        yield "Proportional hazards were checked by Grambsch and Therneau's test."
