"""The record of a call to an analysis, from which it can be stored, printed and run again."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import pandas as pd

from oncohort.analytics.cohorts import Cohort
from oncohort.analytics.cohorts.encoding import decode, encode, to_python
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.variables.variable import as_variable

#: Modules, each with a name that it gives.
Imports = set[tuple[str, str]]


@dataclass(frozen=True)
class Call:
    cohort: Cohort
    #: The name of a method of `Exploration`.
    method: str
    #: Those that were given, by name and in the method's order.
    arguments: dict[str, Any]

    def to_stored(self) -> dict[str, Any]:
        """What `json.dumps` takes."""
        arguments = {name: encode(value) for name, value in self.arguments.items()}
        return {"cohort": encode(self.cohort), "method": self.method, "arguments": arguments}

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> "Call":
        match stored:
            case {"cohort": {"kind": "cohort"}, "method": str(method), "arguments": dict(arguments)}:
                return cls(
                    decode(stored["cohort"]), method, {name: decode(v) for name, v in arguments.items()}
                )
        raise OncohortError("An analysis needs a cohort, a method and its arguments.")

    def python(self, workspace: str | None = None) -> str:
        """A program that gives the same result, as `result`."""
        imports: Imports = set()
        arguments = ", ".join(_keywords(self.arguments, imports))
        return _program(self.cohort, workspace, imports, f"result = cohort.{self.method}({arguments})")


def report_python(cohort: Cohort, names: list[str], options: dict[str, Any], workspace: str) -> str:
    """A program that writes a report of these saved analyses."""
    imports: Imports = set()
    arguments = ", ".join(["analyses", *_keywords(options, imports)])
    return _program(
        cohort,
        workspace,
        imports,
        f"analyses = {{name: cohort.saved(name) for name in {to_python(names, imports)}}}",
        f'cohort.report({arguments}).save("report.docx")',
    )


def cohort_python(cohort: Cohort, workspace: str) -> str:
    """A program that prints a cohort's filters, with the persons that each removed."""
    return _program(cohort, workspace, set(), "print(cohort)")


def reading_python(read: Callable[..., Any], arguments: Sequence[Any], workspace: str) -> str:
    """A program that gives `read(connection, *arguments)`, as `result`."""
    imports = {("oncohort.analytics", "connect"), (read.__module__, read.__name__)}
    given = ", ".join(["connection", *["{}"] * len(arguments)])
    template = f"connection = connect({{}})\nresult = {read.__name__}({given})"
    return python_program(imports, template, workspace, *arguments)


def python_program(imports: Imports, template: str, *values: Any) -> str:
    """A program of the template's lines, with each value written as Python in place of a `{}`."""
    written = [to_python(value, imports) for value in values]
    return _with_imports(imports, [template.format(*written)])


def _keywords(arguments: Mapping[str, Any], imports: Imports) -> list[str]:
    return [f"{name}={to_python(value, imports)}" for name, value in arguments.items()]


def _program(cohort: Cohort, workspace: str | None, imports: Imports, *statements: str) -> str:
    """The imports, a line that sets `cohort`, and the statements."""
    imports.add(("oncohort.analytics", "explore"))
    start = f"explore({to_python(workspace, imports) if workspace else ''})"
    steps = ", ".join(to_python(step, imports) for step in cohort.steps)
    return _with_imports(
        imports, [f"cohort = {start}.where({steps})" if steps else f"cohort = {start}", *statements]
    )


def _with_imports(imports: Imports, statements: list[str]) -> str:
    lines = [
        f"from {module} import {', '.join(name for _, name in names)}"
        for module, names in groupby(sorted(imports), key=lambda pair: pair[0])
    ]
    return "\n".join([*lines, "", *statements, ""])


def storable(value: Any) -> Any:
    """An argument as a call keeps it: a Series as a variable, other collections as lists, numbers plain."""
    if isinstance(value, pd.Series):
        return as_variable(value)
    if isinstance(value, Mapping):
        return {storable(key): storable(item) for key, item in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [storable(item) for item in value]
    return value.item() if hasattr(value, "item") else value
