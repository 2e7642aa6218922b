"""What a string stands for: a field, gene, attribute, score, comparison, or query of alterations."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

import duckdb
import pandas as pd

from oncohort.analytics.cohorts import Cohort, Filter, Within
from oncohort.analytics.cohorts.choices import gene_symbol
from oncohort.analytics.cohorts.fields import column_types, field_names, listed_fields
from oncohort.analytics.cohorts.limits import COMPARISONS
from oncohort.analytics.cohorts.logic import Among, needs_a_connection
from oncohort.analytics.cohorts.oql.names import current_symbol_hint, list_hint, stands_for_query
from oncohort.analytics.errors import OncohortError, did_you_mean
from oncohort.analytics.variables.alterations import ByAlterations
from oncohort.analytics.variables.filtered import ByFilter
from oncohort.analytics.variables.reading import Reading
from oncohort.analytics.variables.recorded import ByAttribute, ByExpression, ByField, ByGene
from oncohort.analytics.variables.samples import SAMPLE_COLUMNS, BySample
from oncohort.analytics.variables.scores.names import BY_PREFIX, score_hint
from oncohort.analytics.variables.variable import Variable, VariableLike, as_variable

_PREFIX = "|".join(["attribute", "expression", *BY_PREFIX])
_PREFIXED = re.compile(rf"({_PREFIX})\s*:\s*(.+)", re.IGNORECASE | re.DOTALL)
_COMPARISON = re.compile(rf"((?:{_PREFIX})\s*:[^<>=!]+|\w+\s*)(<=|>=|==|!=|<|>|=)(.+)", re.IGNORECASE)
_YES_NO = {"yes": True, "true": True, "no": False, "false": False}
_LIMITS = {operator: name for name, (operator, _) in COMPARISONS.items()}


@dataclass(frozen=True)
class Named(Variable):
    """A string, which is resolved in the warehouse that it is read from."""

    name: str

    def read(self, connection: duckdb.DuckDBPyConnection, records: pd.DataFrame) -> Reading:
        return resolve(connection, self.name).read(connection, records)

    def describe(self) -> str:
        return self.name

    def as_filter(self) -> Filter:
        return Where(self.name)


as_variable.register(str, Named)


@dataclass(frozen=True)
class Where(Filter):
    """A string among a cohort's steps, as in "age_years >= 65", resolved in the warehouse that it is for."""

    text: str

    def condition(self) -> str:
        raise needs_a_connection(self)

    def evaluated(self, connection: duckdb.DuckDBPyConnection, among: Among) -> Filter:
        return resolve_filter(connection, self.text).evaluated(connection, among)

    def describe(self) -> str:
        return self.text


def resolve(connection: duckdb.DuckDBPyConnection, given: VariableLike) -> Variable:
    """The variable that anything stands for. A string that names nothing is refused, with suggestions."""
    if isinstance(given, list | tuple) and not all(isinstance(item, Cohort) for item in given):
        return as_variable([resolve(connection, item) for item in given])
    if not isinstance(given, str):
        return as_variable(given)
    text = given.strip()
    if compared := _COMPARISON.fullmatch(text):
        name, operator, value = (part.strip() for part in compared.groups())
        # An attribute's own name can hold such a sign.
        is_whole = text.lower().startswith("attribute") and _attribute(connection, text.partition(":")[2])
        if not is_whole:
            variable, value = resolve(connection, name), value.strip("\"'")
            if isinstance(variable, ByGene) or column_types(connection).get(name.lower()) == "yes or no":
                return ByFilter(_compared(variable, operator, _YES_NO.get(value.lower(), value)))
            return ByFilter(_compared(variable, operator, value))
    if prefixed := _PREFIXED.fullmatch(text):
        kind, name = prefixed.groups()
        if kind.lower() in BY_PREFIX:
            return BY_PREFIX[kind.lower()](name)
        if kind.lower() == "expression":
            return ByExpression(gene_symbol(connection, name) or name)
        if attribute := _attribute(connection, name):
            return ByAttribute(attribute)
        hint = did_you_mean(name, _attributes(connection))
        raise OncohortError(f"No study has values of the attribute '{name}'.{hint}")
    if (column := "_".join(text.lower().split())) in column_types(connection) or column in field_names():
        return ByField(column, coarse=False)
    if column in SAMPLE_COLUMNS:
        return BySample(column)
    if symbol := gene_symbol(connection, text):
        return ByGene(symbol)
    if stands_for_query(connection, text):
        return ByAlterations(text)
    raise _unknown(connection, text)


def shortest_form(connection: duckdb.DuckDBPyConnection, value: Any) -> Any:
    """The string that stands for a variable, if there is one. Anything else stays as it is."""
    if isinstance(value, ByAlterations | ByAttribute | ByExpression | ByField | ByGene | BySample):
        with suppress(OncohortError):
            if resolve(connection, value.describe()) == value:
                return value.describe()
    return value


def resolve_filter(connection: duckdb.DuckDBPyConnection, given: VariableLike) -> Filter:
    """The filter that anything stands for. A gene means mutated, and a yes or no means yes."""
    if isinstance(given, Cohort):
        return Within(given)
    return given if isinstance(given, Filter) else resolve(connection, given).as_filter()


def equal_to(variable: Variable, wanted: Any) -> Filter:
    """A filter that keeps one value, or any of several."""
    values = list(wanted) if isinstance(wanted, Iterable) and not isinstance(wanted, str) else [wanted]
    if not values or pd.isna(values).any():
        raise OncohortError(f"Give one or more values of {variable.describe()} to keep, and no missing one.")
    return variable.is_in(*(value.item() if hasattr(value, "item") else value for value in values))


def _compared(variable: Variable, operator: str, value: str | bool) -> Filter:
    if operator not in _LIMITS:
        return ~variable.is_in(value) if operator == "!=" else variable.is_in(value)
    try:
        return variable.limited(**{_LIMITS[operator]: float(value)})
    except ValueError:
        raise OncohortError(f"{variable.describe()} {operator} needs a number, not '{value}'.") from None


def _attributes(connection: duckdb.DuckDBPyConnection) -> list[str]:
    return _column(connection, "select distinct attribute from clinical_attributes order by all")


def _attribute(connection: duckdb.DuckDBPyConnection, name: str) -> str | None:
    """As it is spelled, or else whatever its letter case and punctuation, if that leaves one."""
    names = _attributes(connection)
    alike = [known for known in names if _words(known) == _words(name)]
    return name.strip() if name.strip() in names else alike[0] if len(alike) == 1 else None


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+|[<>=]", name.lower())


def _unknown(connection: duckdb.DuckDBPyConnection, text: str) -> OncohortError:
    fields = listed_fields(connection)
    names = {name.lower(): f"attribute:{name}" for name in _attributes(connection)}
    names |= {name.lower(): name for name in [*_column(connection, "select gene from genes"), *fields]}
    typed = text.lower()[:100]
    close = [name for name in fields if typed in name.split("_")] + get_close_matches(typed, names, n=3)
    offered = " or ".join(f"'{names[name]}'" for name in list(dict.fromkeys(close))[:3])
    hint = f"Did you mean {offered}?" if offered else "A study's own column is named as in attribute:LDH."
    hint = (
        current_symbol_hint(connection, text) or score_hint(text) or list_hint(text[:100])
    ).strip() or hint
    return OncohortError(f"There is no field or gene named '{text[:100]}'. {hint}")


def _column(connection: duckdb.DuckDBPyConnection, query: str) -> list[str]:
    return [name for (name,) in connection.execute(query).fetchall()]
