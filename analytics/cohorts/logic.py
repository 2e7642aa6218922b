"""What a filter is, and how filters combine.

A filter is a SQL condition on a row of `patient_records`. It is null where the record cannot tell, and so
is its negation: "not KRAS mutated" leaves out a sample whose panel lacks KRAS.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from textwrap import indent
from typing import TYPE_CHECKING, Any, ClassVar

import duckdb

from oncohort.analytics.cohorts.checked import Checked, class_of
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.warehouse import sql_text
from oncohort.analytics.text.wording import mid_sentence

if TYPE_CHECKING:
    import pandas as pd

#: Fetches the rows of `patient_records` that a filter is applied to.
Among = Callable[[], "pd.DataFrame"]


@dataclass(frozen=True)
class Filter(Checked, ABC):
    """Combine filters with `&`, `|` and `~`."""

    @abstractmethod
    def condition(self) -> str:
        """SQL that needs no parentheses beside `and`, `or` and `not`."""

    @abstractmethod
    def describe(self) -> str: ...

    def describe_opposite(self) -> str:
        return f"Not ({self.describe()})"

    def evaluated(self, connection: duckdb.DuckDBPyConnection, among: Among) -> "Filter":
        """This filter, ready to give SQL for one warehouse. Most are so already."""
        return self

    @classmethod
    def coerce(cls, value: Any) -> Any:
        if isinstance(value, str):
            return class_of("where")(value)  # type: ignore[call-arg]
        return value.as_filter() if hasattr(value, "as_filter") else value

    def parts(self) -> tuple["Filter", ...]:
        return ()

    def walk(self) -> Iterator["Filter"]:
        """This filter and every one inside it."""
        yield self
        for part in self.parts():
            yield from part.walk()

    def __and__(self, other: "Filter") -> "Filter":
        return AllOf((*(self.filters if isinstance(self, AllOf) else [self]), other))

    def __or__(self, other: "Filter") -> "Filter":
        return AnyOf((*(self.filters if isinstance(self, AnyOf) else [self]), other))

    def __invert__(self) -> "Filter":
        return self.filter if isinstance(self, Not) else Not(self)


@dataclass(frozen=True)
class Not(Filter):
    """Those known not to meet a filter."""

    filter: Filter

    def condition(self) -> str:
        return f"not {self.filter.condition()}"

    def describe(self) -> str:
        return self.filter.describe_opposite()

    def evaluated(self, connection: duckdb.DuckDBPyConnection, among: Among) -> Filter:
        return Not(self.filter.evaluated(connection, among))

    def parts(self) -> tuple[Filter, ...]:
        return (self.filter,)


@dataclass(frozen=True)
class _Joined(Filter):
    filters: tuple[Filter, ...]
    word: ClassVar[str]

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.filters:
            raise OncohortError(f"{type(self).__name__} needs at least one filter.")

    def condition(self) -> str:
        return bracketed(f"\n{self.word} ".join(part.condition() for part in self.filters))

    def describe(self) -> str:
        first, *rest = (
            f"({part.describe()})" if isinstance(part, _Joined) else part.describe() for part in self.filters
        )
        return f" {self.word} ".join([first, *map(mid_sentence, rest)])

    def evaluated(self, connection: duckdb.DuckDBPyConnection, among: Among) -> Filter:
        return replace(self, filters=tuple(part.evaluated(connection, among) for part in self.filters))

    def parts(self) -> tuple[Filter, ...]:
        return self.filters


@dataclass(frozen=True)
class AllOf(_Joined):
    word = "and"


@dataclass(frozen=True)
class AnyOf(_Joined):
    word = "or"


@dataclass(frozen=True)
class Verdicts(Filter):
    """What a filter that Python works out has found: the records that meet it, and those that do not."""

    filter: Filter
    #: JSON lists, because DuckDB parses one long string much faster than many short ones.
    met: str
    unmet: str

    @classmethod
    def of(cls, source: Filter, records: "pd.DataFrame", meets: "pd.Series") -> "Verdicts":
        keys = records["study_id"].astype("str") + "\t" + records["patient_id"].astype("str")
        return cls(source, *(json.dumps(keys[meets.isin([side])].tolist()) for side in (True, False)))

    def condition(self) -> str:
        met, unmet = (
            f"""study_id || chr(9) || patient_id in (select unnest(from_json({literal(keys)}, '["text"]')))"""
            for keys in (self.met, self.unmet)
        )
        return f"case\n    when {met} then true\n    when {unmet} then false\nend"

    def describe(self) -> str:
        return self.filter.describe()


def needs_a_connection(found: Filter) -> OncohortError:
    return OncohortError(
        f"'{found.describe()}' is worked out in Python, so its SQL needs a connection: "
        "use `cohort.evaluated(connection).sql()`."
    )


def bracketed(sql: str) -> str:
    return f"(\n{indent(sql, '    ')}\n)"


def literal(text: str) -> str:
    """A string on one line of SQL, so that indenting a query cannot change it."""
    if text.splitlines() in ([], [text]):
        return sql_text(text)
    return f"decode(from_hex('{text.encode().hex()}'))"


def literals(texts: Iterable[str]) -> str:
    return ", ".join(map(literal, texts))
