"""Which plot suits two variables, and whether their unit is the person or the sample."""

from dataclasses import replace

from oncohort.analytics.comparison.pairs import chosen_pairs, find_pairs, unused_pairs
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.exploration.plots import categories, markers, numbers
from oncohort.analytics.exploration.plots.plotted import PlotResult, Plotted
from oncohort.analytics.exploration.scope import Scope
from oncohort.analytics.variables.grouping import MAX_GROUPS, MAX_LEVELS, in_groups, one_group
from oncohort.analytics.variables.persons import Persons, cohort_persons
from oncohort.analytics.variables.reading import Reading
from oncohort.analytics.variables.variable import Variable, VariableLike

KINDS = ("rates", "boxes", "scatter", "roc", "heatmap")
MAX_HEATMAP_ROWS = 100
_Read = tuple[Variable | None, Reading]


def plot(
    scope: Scope,
    x: VariableLike,
    y: VariableLike | None,
    kind: str | None,
    paired: bool | None,
    log: bool | None,
) -> PlotResult:
    if kind is not None and (kind := str(kind).lower()) not in KINDS:
        raise OncohortError(f"A plot's kind is one of {', '.join(KINDS)}, not '{kind}'.")
    if isinstance(x, list) and y is None and kind == "heatmap":
        given, variables = [], _numbers(scope, x, kind)
    else:
        given, variables = [scope.variable(x)], _numbers(scope, y, kind)
    persons = cohort_persons(scope.connection, scope.cohort, [*given, *variables])
    read: list[_Read] = [
        (each, each.read(scope.connection, persons.records)) for each in [*given, *variables]
    ]
    if not (given and variables):
        read.insert(0, (None, Reading("", one_group(persons.records))))
    if len(read) == 2 and _is_turned(read[0][1], read[1][1], kind):
        read.reverse()
    (split, first), *others = read
    readings = [reading for _, reading in others]
    kind = kind or _usual_kind(first, readings)
    if len(readings) > (most := {"heatmap": MAX_HEATMAP_ROWS, "roc": MAX_GROUPS}.get(kind, 1)):
        raise OncohortError(f"The kind '{kind}' takes at most {most} of y, not {len(readings)}.")
    if paired and kind not in ("boxes", "heatmap"):
        raise OncohortError("Pairs are for a number in two kinds of sample, as boxes or a heatmap.")
    if kind == "rates":
        groups, category = in_groups(first, most=MAX_LEVELS), in_groups(readings[0])
        return categories.rates(Plotted.of(scope, persons, [groups, category]), groups, category)
    readings = [reading.as_number(f"drawn as {kind}") for reading in readings]
    if kind == "scatter":
        if split is None:
            raise OncohortError("A scatter needs two numbers.")
        across = first.as_number("drawn as scatter")
        return numbers.scatter(Plotted.of(scope, persons, [across, *readings]), across, readings[0], log)
    groups = in_groups(first, most=MAX_LEVELS if kind == "boxes" else MAX_GROUPS)
    if kind == "roc":
        if split is None:
            raise OncohortError("An ROC curve needs an outcome and a number.")
        return markers.roc(Plotted.of(scope, persons, [groups, *readings]), groups, readings)
    plotted = _persons_or_pairs(
        scope, persons, split, [v for v, _ in others if v], [groups, *readings], paired
    )
    groups, *readings = plotted.readings
    return (
        numbers.boxes(plotted, groups, readings[0], log)
        if kind == "boxes"
        else numbers.heatmap(plotted, groups, readings)
    )


def _numbers(scope: Scope, given: VariableLike | None, kind: str | None) -> list[Variable]:
    """In a heatmap, a gene's name stands for its expression."""
    items = given if isinstance(given, list) else [] if given is None else [given]
    if kind == "heatmap":
        query = "select distinct upper(gene) from expression_features"
        measured = {gene for (gene,) in scope.connection.execute(query).fetchall()}
        items = [
            f"expression:{each}" if isinstance(each, str) and each.strip().upper() in measured else each
            for each in items
        ]
    return list(dict.fromkeys(scope.variables(items)))


def _is_number(reading: Reading) -> bool:
    return reading.is_number and not reading.is_grade


def _is_turned(x: Reading, y: Reading, kind: str | None) -> bool:
    """Groups go across, and an outcome's rates are given in the groups of the other variable."""
    if kind == "scatter" or (_is_number(x) and _is_number(y)):
        return False
    if kind != "rates" and (_is_number(x) or _is_number(y)):
        return _is_number(x)
    return (x.is_outcome and not y.is_outcome and kind in (None, "rates")) or _is_number(y)


def _usual_kind(first: Reading, others: list[Reading]) -> str:
    if len(others) > 1:
        return "heatmap"
    return "rates" if not _is_number(others[0]) else "scatter" if _is_number(first) else "boxes"


def _persons_or_pairs(
    scope: Scope,
    persons: Persons,
    split: Variable | None,
    needs: list[Variable],
    readings: list[Reading],
    paired: bool | None,
) -> Plotted:
    pairs = find_pairs(scope.connection, persons, split, needs) if split else None
    if chosen := chosen_pairs(scope.connection, pairs, paired, persons, [split, *needs] if split else []):
        return Plotted.of_pairs(replace(chosen, values=[each.as_number("paired") for each in chosen.values]))
    return Plotted.of(scope, persons, readings, unused_pairs(pairs))
