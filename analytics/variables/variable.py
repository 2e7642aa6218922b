"""What a variable is, and what can be made of any: groups, other levels, a logarithm, or a filter."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import singledispatch
from typing import Any, TypeAlias

import duckdb
import pandas as pd

from oncohort.analytics.cohorts import Cohort, Filter
from oncohort.analytics.cohorts.checked import Checked, kind_of
from oncohort.analytics.cohorts.limits import Limited
from oncohort.analytics.cohorts.logic import Among, Verdicts, needs_a_connection
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.variables import transforms
from oncohort.analytics.variables.grouping import AtValues, Percentiles, Quantiles, cut_within
from oncohort.analytics.variables.reading import Reading


@dataclass(frozen=True)
class Variable(Checked, ABC):
    """A value for each record. A subclass writes `read`, and can then be cut, filtered on and saved.

    Comparing it with a number gives a filter, as do `&`, `|` and `~` on a yes or no.
    """

    @abstractmethod
    def read(self, connection: duckdb.DuckDBPyConnection, records: pd.DataFrame) -> Reading:
        """Its values for rows of `patient_records`."""

    def describe(self) -> str:
        """A short name, for a column, a term or a filter."""
        words = [value for value in self.given().values() if isinstance(value, str)]
        return " ".join([kind_of(type(self)).removeprefix("by_").replace("_", " "), *words])

    @classmethod
    def coerce(cls, value: Any) -> "Variable":
        return as_variable(value)

    def cut(
        self,
        at: float | Iterable[float] = (),
        *,
        groups: int | None = None,
        percentiles: float | Iterable[float] = (),
        within: "VariableLike | None" = None,
        labels: Iterable[str] = (),
    ) -> "Variable":
        """A number in groups: at values, into equal groups, or at percentiles. By default at its median.

        `cut(percentiles=80, within="cancer_type")` sets the top fifth of each cancer type against the rest.
        """
        return Cut(self, at, groups, percentiles, within, labels)  # type: ignore[arg-type]

    def recode(self, names: Mapping[Any, str | None]) -> "Variable":
        """Rename levels. Those given one name are merged, None makes a level unknown, and the rest stay."""
        return Recoded(self, names)  # type: ignore[arg-type]

    def merge(self, levels: Iterable[Any], name: str) -> "Variable":
        return self.recode(dict.fromkeys(levels, name))

    def log(self, base: float = 2, plus: float = 0) -> "Variable":
        """The logarithm of the number with `plus` added. With base 2, a ratio is for a doubling."""
        return Logged(self, base, plus)

    def against(self, reference: Any) -> "Variable":
        """The same levels, with ratios against this one."""
        return Against(self, reference)

    def is_in(self, *levels: Any) -> Filter:
        """A filter that keeps these levels. The ends of a cut number also go by 'low' and 'high'."""
        return Having(self, levels)

    def limited(self, **limits: float) -> Filter:
        """A filter on a number, by `at_least`, `above`, `at_most` and `below`."""
        return Having(self, (), **limits)

    def as_filter(self) -> Filter:
        """What a yes or no stands for among filters: yes."""
        return self.is_in(True)

    def __ge__(self, limit: float) -> Filter:
        return self.limited(at_least=limit)

    def __gt__(self, limit: float) -> Filter:
        return self.limited(above=limit)

    def __le__(self, limit: float) -> Filter:
        return self.limited(at_most=limit)

    def __lt__(self, limit: float) -> Filter:
        return self.limited(below=limit)

    def __and__(self, other: Any) -> Filter:
        return self.as_filter() & other

    def __or__(self, other: Any) -> Filter:
        return self.as_filter() | other

    def __invert__(self) -> Filter:
        return ~self.as_filter()


VariableLike: TypeAlias = Variable | Filter | Cohort | str | pd.Series | list[Any]


@singledispatch
def as_variable(value: Any) -> Variable:
    """The variable that a name, a filter, a cohort, a Series or a list of them stands for.

    Each of those is registered beside the variable that it becomes.
    """
    if not hasattr(value, "read"):
        raise OncohortError(
            f"{repr(value)[:60]} is not a variable. Give a name, a filter or a pandas Series."
        )
    return value


@dataclass(frozen=True)
class _Derived(Variable):
    variable: Variable

    def describe(self) -> str:
        return self.variable.describe()


@dataclass(frozen=True)
class Cut(_Derived):
    """See `Variable.cut`."""

    at: tuple[float, ...] = ()
    groups: int | None = None
    percentiles: tuple[float, ...] = ()
    within: Variable | None = None
    labels: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if sum(map(bool, [self.at, self.groups, self.percentiles])) > 1 or (self.at and self.within):
            raise OncohortError("Cut by one of `at`, `groups` and `percentiles`. The last two take `within`.")
        n_groups = len(self._rule().values if self.at else self._percentiles()) + 1  # type: ignore[union-attr]
        if self.labels and not len(set(self.labels)) == len(self.labels) == n_groups:
            raise OncohortError(f"This cut makes {n_groups} groups, so give as many different labels.")

    def _percentiles(self) -> tuple[float, ...]:
        return self.percentiles or Quantiles(2 if self.groups is None else self.groups).percentiles

    def _rule(self) -> AtValues | Percentiles:
        return AtValues(*self.at) if self.at else Percentiles(self._percentiles())

    def read(self, connection: duckdb.DuckDBPyConnection, records: pd.DataFrame) -> Reading:
        numbers, rule = self.variable.read(connection, records).as_number("cut"), self._rule()
        if isinstance(rule, AtValues):
            return transforms.relabelled(rule.divide(numbers), self.labels)
        strata = self.within.read(connection, records) if self.within else None
        return cut_within(numbers, rule, strata, records, self.labels)

    def describe(self) -> str:
        within = f" within {self.within.describe()}" if self.within else ""
        return f"{self.variable.describe()} cut at {self._rule().describe()}{within}"


@dataclass(frozen=True)
class Recoded(_Derived):
    """See `Variable.recode`."""

    names: tuple[tuple[str | None, ...], ...]

    def __post_init__(self) -> None:
        super().__post_init__()
        if any(len(pair) != 2 or pair[0] is None for pair in self.names):
            raise OncohortError("To recode, give a dictionary from each level to its new name.")

    def read(self, connection: duckdb.DuckDBPyConnection, records: pd.DataFrame) -> Reading:
        names = {str(old): new for old, new in self.names}
        return transforms.recoded(self.variable.read(connection, records), names)


@dataclass(frozen=True)
class Logged(_Derived):
    """See `Variable.log`."""

    base: float = 2
    plus: float = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.base <= 1:
            raise OncohortError(f"The base of a logarithm must be above 1, not {self.base:g}.")

    def read(self, connection: duckdb.DuckDBPyConnection, records: pd.DataFrame) -> Reading:
        return transforms.logged(self.variable.read(connection, records), self.base, self.plus)

    def describe(self) -> str:
        return transforms.log_name(self.variable.describe(), self.base, self.plus)


@dataclass(frozen=True)
class Against(_Derived):
    """See `Variable.against`."""

    reference: str

    def read(self, connection: duckdb.DuckDBPyConnection, records: pd.DataFrame) -> Reading:
        return transforms.against(self.variable.read(connection, records), self.reference)


@dataclass(frozen=True)
class Having(Limited):
    """Any variable as a filter. In a cohort it is read among those whom the steps before it keep."""

    variable: Variable
    one_of: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if bool(self.one_of) == bool(self.limits):
            raise OncohortError(f"The filter on {self.variable.describe()} takes either values or limits.")

    def condition(self) -> str:
        raise needs_a_connection(self)

    def evaluated(self, connection: duckdb.DuckDBPyConnection, among: Among) -> Filter:
        records = among()
        reading = self.variable.read(connection, records)
        meets = (
            transforms.is_among(reading, self.one_of)
            if self.one_of
            else transforms.is_within(reading, self.limits)
        )
        return Verdicts.of(self, records, meets)

    def describe(self) -> str:
        return f"{self.variable.describe()}: {' or '.join(self.one_of) or self._limits_in_words()}"
