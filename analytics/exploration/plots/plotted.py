"""The persons of a plot, and what every kind of plot says about them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import altair as alt
import numpy as np
import pandas as pd

from oncohort.analytics.charts.style import title
from oncohort.analytics.comparison.pairs import Pairs
from oncohort.analytics.exploration.result import Result, nobody_left, sentences
from oncohort.analytics.exploration.scope import Scope
from oncohort.analytics.stats.group_tests import Test
from oncohort.analytics.text.wording import counted, p_value
from oncohort.analytics.variables.persons import Persons, pooling_cautions
from oncohort.analytics.variables.reading import Reading

NOTHING_TO_TEST = "There is no test, since there is only one group or everyone has the same value."


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PlotResult(Result):
    #: 'rates', 'boxes', 'scatter', 'roc' or 'heatmap'.
    kind: str
    #: None if there is nothing to compare, or if each row of the table has a test of its own.
    test: Test | None


@dataclass(frozen=True, eq=False)
class Plotted:
    persons: Persons
    readings: list[Reading]
    warnings: list[str]
    pairs: Pairs | None = None

    @classmethod
    def of(
        cls, scope: Scope, persons: Persons, readings: list[Reading], notes: Iterable[str] = ()
    ) -> "Plotted":
        """Of those who have every value."""
        for reading in readings:
            persons = persons.with_value(reading)
        if (records := persons.records).empty:
            raise nobody_left(persons.exclusions)
        own = [warning for reading in readings for warning in reading.warnings_about(records)]
        return cls(persons, readings, [*notes, *pooling_cautions(scope.connection, records), *own])

    @classmethod
    def of_pairs(cls, pairs: Pairs) -> "Plotted":
        return cls(pairs.persons, [pairs.split, *pairs.values], pairs.warnings, pairs)

    def values(self, reading: Reading) -> pd.Series:
        return reading.values.loc[self.persons.records.index]

    def by_group(self, groups: Reading, numbers: Reading) -> dict[str, np.ndarray]:
        """The numbers of each group that has someone. Those of pairs are in one order."""
        if self.pairs:
            return {str(name): each.to_numpy() for name, each in self.pairs.means(numbers).items()}
        members = self.values(numbers).groupby(self.values(groups), observed=True)
        return {str(name): each.to_numpy(dtype=float) for name, each in members}

    def result(
        self,
        kind: str,
        name: str,
        *,
        table: pd.DataFrame,
        worded: pd.DataFrame,
        draw: Callable[[alt.Title], alt.TopLevelMixin],
        methods: Iterable[str | None],
        test: Test | None = None,
        note: str | None = None,
        warnings: Iterable[str] = (),
    ) -> PlotResult:
        """`note` goes under the chart's title. By default it is the test."""
        records = self.persons.records
        is_simulated = bool(records["is_simulated"].any())
        note = note or (f"{p_value(test.p)} ({test.name})" if test else None)
        size = counted(len(records), "pair" if self.pairs else "person")
        return PlotResult(
            kind=kind,
            title=name,
            table=table,
            worded=worded,
            draw=lambda: draw(title(name, size, note, is_simulated=is_simulated)),
            methods=sentences(
                self.pairs.method if self.pairs else None, *methods, *(each.method for each in self.readings)
            ),
            test=test,
            n_persons=len(records),
            is_simulated=is_simulated,
            exclusions=self.persons.exclusions,
            warnings=sentences(*warnings, *self.warnings),
        )


def with_unit(reading: Reading) -> str:
    return f"{reading.title}, {reading.unit}" if reading.unit else reading.title


def compared_by(test: Test | None) -> str | None:
    if test is None:
        return None
    names = {
        "Fisher's exact": "Fisher's exact test",
        "Chi-square": "the chi-square test",
        "Chi-square, simulated": "the chi-square test, with its p-value from simulated tables",
    }
    return f"The groups were compared by {names.get(test.name, f'the {test.name} test')}."


def once(text: str, n_rows: int) -> list[str]:
    """A column that has its text on the first row alone."""
    return [text, *[""] * (n_rows - 1)]
