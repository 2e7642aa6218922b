"""The terms and strata of a regression, and the persons who have them all."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import duckdb
import pandas as pd

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.variables.grouping import every_group
from oncohort.analytics.variables.persons import Persons
from oncohort.analytics.variables.reading import Reading
from oncohort.analytics.variables.variable import Variable


@dataclass(frozen=True, eq=False)
class Design:
    persons: Persons
    #: By title. Each can cover more records than the model has.
    terms: dict[str, Reading]
    #: The short name of each term's variable, by title.
    names: dict[str, str]
    strata: list[Reading]
    #: About the choice of terms. Each reading has its own too.
    warnings: list[str]
    #: The title of each covariate's term.
    title_of: dict[Variable, str]

    def complete(self) -> "Design":
        """Of those who have every value. The others are counted."""
        persons = self.persons
        for reading in [*self.terms.values(), *self.strata]:
            persons = persons.with_value(reading)
        if persons.records.empty:
            raise OncohortError(
                f"Nobody has every value that the model needs. Left out: {'; '.join(persons.exclusions)}."
            )
        return replace(self, persons=persons)

    def covariates(self) -> pd.DataFrame:
        """A column per term: numbers, or categories with the reference first."""
        columns = {title: reading.as_term() for title, reading in self.terms.items()}
        return pd.DataFrame(columns).loc[self.persons.records.index]

    def stratum(self) -> pd.Series | None:
        """A number for each combination of the strata; None without any."""
        records = self.persons.records
        keys = [reading.values.loc[records.index] for reading in self.strata]
        return records.groupby(keys, observed=True).ngroup() if keys else None


def model_design(
    connection: duckdb.DuckDBPyConnection,
    persons: Persons,
    covariates: Iterable[Variable],
    strata: Iterable[Variable] = (),
    split: tuple[str, Reading] | None = None,
) -> Design:
    """With all the persons still in it. `split` is a first term's name and reading."""
    records, covariates = persons.records, list(covariates)
    named = [(variable.describe(), variable.read(connection, records)) for variable in covariates]
    title_of = {variable: reading.title for variable, (_, reading) in zip(covariates, named, strict=True)}
    terms: dict[str, Reading] = {}
    names, warnings = {}, []
    for name, reading in [split, *named] if split else named:
        if reading.title in terms:
            warnings.append(f"{reading.title} is in the model once, though it was chosen twice.")
        else:
            terms[reading.title], names[reading.title] = reading, name
    layers = [every_group(variable.read(connection, records)) for variable in strata]
    return Design(persons, terms, names, layers, warnings, title_of)
