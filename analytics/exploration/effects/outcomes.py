"""What a regression explains: the time to an event, by Cox's model, or a yes or no, by a logistic one."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from oncohort.analytics.charts.forest import HAZARD_AXIS
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.exploration.result import nobody_left
from oncohort.analytics.exploration.scope import Scope
from oncohort.analytics.stats.fitting import Observed
from oncohort.analytics.stats.logistic import LogisticModel, YesOrNo, logistic_regression, stratum_cautions
from oncohort.analytics.survival import CoxModel, Entry, cox_regression
from oncohort.analytics.survival.cautions import follow_up_cautions, variable_cautions
from oncohort.analytics.survival.clock import Clock
from oncohort.analytics.survival.follow_up import RiskSets
from oncohort.analytics.survival.partial_likelihood import TimeToEvent
from oncohort.analytics.text.wording import mid_sentence, plain, some_of
from oncohort.analytics.variables.design import Design
from oncohort.analytics.variables.grouping import as_levels
from oncohort.analytics.variables.persons import Persons, cohort_persons, followed_persons, pooling_cautions
from oncohort.analytics.variables.reading import Reading
from oncohort.analytics.variables.variable import Variable, VariableLike

_USUAL_ENDPOINTS = {"OS", "PFS", "DFS", "DSS", "EFS", "DFI", "PFI", "RFS"}


@dataclass(frozen=True, eq=False)
class Outcome(ABC):
    """An outcome as it was read. The records of `persons` have it in `event`."""

    scope: Scope
    persons: Persons
    title: str
    #: Such as 'Cox model', 'Hazard ratio', and the name of that ratio's column in a model's estimates.
    model: ClassVar[str]
    ratio: ClassVar[str]
    ratio_column: ClassVar[str]

    @property
    @abstractmethod
    def axis(self) -> str: ...

    @property
    def notes(self) -> list[str]:
        """What a figure must say about it."""
        return []

    @abstractmethod
    def observed(self, design: Design) -> Observed: ...

    @abstractmethod
    def fit(self, design: Design, interactions: Iterable[Sequence[str]] = ()) -> CoxModel | LogisticModel: ...

    @abstractmethod
    def methods(self, strata: list[Reading]) -> Iterator[str]:
        """How its models are fitted."""

    @abstractmethod
    def cautions(self, design: Design, others: Iterable[Reading] = ()) -> Iterator[str]:
        """About a model's persons and variables."""

    def limiting_count(self, n_events: int, n_persons: int) -> int:
        """The count that limits how many coefficients a model can bear."""
        return n_events

    def check(self, design: Design) -> None:
        if not design.persons.records["event"].any():
            raise OncohortError(f"Nobody here had the event, so there is no {self.ratio.lower()}.")


@dataclass(frozen=True, eq=False)
class Survival(Outcome):
    clock: Clock
    model, ratio, ratio_column = "Cox model", "Hazard ratio", "hazard_ratio"

    @property
    def axis(self) -> str:
        return HAZARD_AXIS

    @property
    def notes(self) -> list[str]:
        start = [f"from {self.clock.moments[0].describe()}"] if self.clock.start else []
        return [*start, *self.clock.notes(self.persons.records)]

    def observed(self, design: Design) -> TimeToEvent:
        records = design.persons.records
        return TimeToEvent(RiskSets(records["months"], records["event"], records["entry"], design.stratum()))

    def fit(self, design: Design, interactions: Iterable[Sequence[str]] = ()) -> CoxModel:
        records = design.persons.records
        return cox_regression(
            records["months"],
            records["event"],
            design.covariates(),
            strata=design.stratum(),
            entry=records["entry"],
            interactions=interactions,
        )

    def methods(self, strata: list[Reading]) -> Iterator[str]:
        within = f"were stratified by {titles(strata)}, and " if strata else ""
        yield f"Cox models {within}used Efron's method for ties, with 95% Wald intervals."
        yield from self.clock.methods()

    def cautions(self, design: Design, others: Iterable[Reading] = ()) -> Iterator[str]:
        records = design.persons.records
        yield from follow_up_cautions(self.scope.connection, self.scope.cohort, records)
        yield from self.clock.cautions(records)
        for reading in [*design.terms.values(), *design.strata, *others]:
            yield from variable_cautions(reading, records, self.clock.landmark)


@dataclass(frozen=True, eq=False)
class Binary(Outcome):
    reading: Reading
    #: The level whose odds are modelled, and the other.
    yes: str
    no: str
    model, ratio, ratio_column = "Logistic model", "Odds ratio", "odds_ratio"

    @property
    def axis(self) -> str:
        return f"Odds ratio of {mid_sentence(self.title)}"

    def observed(self, design: Design) -> YesOrNo:
        stratum = design.stratum()
        event = design.persons.records["event"].to_numpy(dtype=bool)
        return YesOrNo(event, None if stratum is None else stratum.to_numpy(dtype=np.intp))

    def fit(self, design: Design, interactions: Iterable[Sequence[str]] = ()) -> LogisticModel:
        return logistic_regression(self.observed(design), design.covariates(), interactions)

    def methods(self, strata: list[Reading]) -> Iterator[str]:
        within = f"an intercept for each stratum of {titles(strata)}, and " if strata else ""
        yield (
            f"Logistic models of {mid_sentence(self.reading.title)} ({self.yes} "
            f"against {self.no}) were fitted "
            f"by maximum likelihood, with {within}95% Wald intervals."
        )
        yield self.reading.method

    def cautions(self, design: Design, others: Iterable[Reading] = ()) -> Iterator[str]:
        records = design.persons.records
        yield from pooling_cautions(self.scope.connection, records)
        yield from stratum_cautions(self.observed(design))
        for reading in [self.reading, *design.terms.values(), *design.strata, *others]:
            yield from reading.warnings_about(records)

    def limiting_count(self, n_events: int, n_persons: int) -> int:
        return min(n_events, n_persons - n_events)

    def check(self, design: Design) -> None:
        event = design.persons.records["event"]
        if event.nunique() < 2:
            name, level = mid_sentence(self.reading.title), self.yes if event.all() else self.no
            raise OncohortError(f"Everyone here has the same {name} ({level}), so there is no odds ratio.")


@dataclass(frozen=True)
class WantedOutcome:
    """An outcome as it was asked for. Which record stands for a person depends on the model's variables."""

    scope: Scope
    subject: Clock | Variable

    def read(self, needs: Iterable[Variable]) -> Outcome:
        connection, cohort = self.scope.connection, self.scope.cohort
        if isinstance(self.subject, Clock):
            clock = self.subject
            followed = followed_persons(connection, cohort, clock.endpoint, [*clock.moments, *needs])
            persons = _somebody(clock.at_risk(connection, followed))
            return Survival(self.scope, persons, plain(clock.endpoint), clock)
        persons = cohort_persons(connection, cohort, [self.subject, *needs])
        reading = self.subject.read(connection, persons.records)
        persons = _somebody(persons.with_value(reading))
        reading, no, yes = _two_levels(reading)
        title = reading.title if yes == "Yes" else f"{reading.title}: {yes}"
        persons = persons.with_value(reading).assign(event=reading.values == yes)
        return Binary(self.scope, persons, title, reading, yes, no)


def outcome_of(
    scope: Scope, given: VariableLike, start: str | None, entry: Entry | str | None, landmark: float | None
) -> WantedOutcome:
    if isinstance(given, str):
        name = scope.endpoint(given.strip())
        is_followed = scope.connection.execute("from survival where endpoint = ? limit 1", [name]).fetchall()
        if is_followed or name.upper() in _USUAL_ENDPOINTS:
            return WantedOutcome(scope, Clock(name, start, entry, landmark))
    if start or entry or landmark:
        raise OncohortError("A start, an entry and a landmark are for an endpoint such as OS.")
    return WantedOutcome(scope, scope.variable(given))


def titles(readings: Iterable[Reading]) -> str:
    """As in 'age, sex and stage'."""
    *first, last = (mid_sentence(reading.title) for reading in readings)
    return f"{', '.join(first)} and {last}" if first else last


def _somebody(persons: Persons) -> Persons:
    if persons.records.empty:
        raise nobody_left(persons.exclusions)
    return persons


def _two_levels(reading: Reading) -> tuple[Reading, str, str]:
    if reading.is_number and reading.values.nunique() > 2:
        raise OncohortError(
            f"An outcome is an endpoint or has two levels. Cut {mid_sentence(reading.title)}."
        )
    reading = as_levels(reading)
    values: pd.Series = reading.as_term()
    levels = list(values.cat.categories)
    if len(levels) != 2:
        levels = list(values.cat.remove_unused_categories().cat.categories)
    if len(levels) == 1:
        name = mid_sentence(reading.title)
        raise OncohortError(f"Everyone here has the same {name} ({levels[0]}), so there is no odds ratio.")
    if len(levels) != 2:
        raise OncohortError(
            "An outcome is an endpoint or has two levels, and "
            f"{mid_sentence(reading.title)} has {len(levels)}: "
            f"{some_of(levels)}. Recode it."
        )
    return reading, levels[0], levels[1]
