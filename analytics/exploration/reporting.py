"""A cohort and its chosen analyses as one document."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from oncohort.analytics.cohorts import Cohort
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.exploration.calls import Call
from oncohort.analytics.exploration.result import Result
from oncohort.analytics.exploration.store import saved_analyses, unreadable_analyses
from oncohort.analytics.storage.workspace import Workspace

Chosen = Result | Call | Iterable[Result | Call] | Mapping[str, Result | Call]


def sections(chosen: Chosen, cohort: Cohort, run: Callable[[Call], Result]) -> list[tuple[str, Result]]:
    """Each result under its heading. One that is of another cohort says so."""
    named: Iterable[tuple[str | None, object]]
    if isinstance(chosen, Mapping):
        named = chosen.items()
    elif isinstance(chosen, Iterable):
        named = [(None, item) for item in chosen]
    else:
        named = [(None, chosen)]
    results = [(name, _result(item, cohort, run)) for name, item in named]
    return [(str(name or result.title), result) for name, result in results]


def saved_sections(
    workspace: Workspace, cohort: Cohort, run: Callable[[Call], Result]
) -> tuple[list[tuple[str, Result]], list[str]]:
    """The cohort's saved analyses by name, and why any is left out."""
    results, problems = [], unreadable_analyses(workspace)
    for name, saved in saved_analyses(workspace, cohort=cohort).items():
        try:
            result = run(saved.call)
            _ = result.chart  # Its figure's options may name a group that is gone.
        except OncohortError as error:
            problems.append(f"The saved analysis '{name}' is left out: {error}")
        else:
            results.append((name, result))
    return results, problems


def _result(item: object, cohort: Cohort, run: Callable[[Call], Result]) -> Result:
    result = run(item) if isinstance(item, Call) else item
    if not isinstance(result, Result):
        raise OncohortError(
            f"A report takes results, such as that of `table1()`, and not a {type(item).__name__}."
        )
    if result.call is None or result.call.cohort.steps == cohort.steps:
        return result
    other = f"This analysis is of another cohort than the report's: {result.call.cohort.describe()}."
    return replace(result, warnings=[other, *result.warnings])
