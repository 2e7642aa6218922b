"""A Cox model of the persons of a survival analysis."""

from collections.abc import Iterable
from dataclasses import dataclass

import duckdb
import pandas as pd

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.survival.analysis import SurvivalAnalysis
from oncohort.analytics.survival.cautions import variable_cautions
from oncohort.analytics.survival.cox import CoxModel, cox_regression
from oncohort.analytics.variables.persons import Persons
from oncohort.analytics.variables.reading import Reading, Variable


@dataclass(frozen=True, eq=False)
class AdjustedSurvival:
    """The result of `adjust_survival`."""

    analysis: SurvivalAnalysis
    model: CoxModel
    #: The unit of each term that is a number. Its hazard ratio is for one unit more.
    units: dict[str, str]
    #: How many studies have a baseline hazard of their own; 1 without strata.
    n_strata: int
    #: By reason, the cohort's patient records that are not in the model.
    exclusions: dict[str, int]
    #: Warnings about the model and its covariates. Those of the analysis apply too.
    warnings: list[str]


def adjust_survival(
    connection: duckdb.DuckDBPyConnection,
    analysis: SurvivalAnalysis,
    covariates: Iterable[Variable] = (),
    *,
    stratify_by_study: bool = True,
) -> AdjustedSurvival:
    """Fit the analysis's groups and further variables together, with its entry times and landmark.

    Args:
        connection: From `connect()`.
        analysis: From `analyze_survival`.
        covariates: A number enters as it is, and a category against its first level.
            A person who lacks any of them is left out, and counted.
        stratify_by_study: Whether each study has a baseline hazard of its own.
    """
    split = analysis.split
    terms: dict[str, Reading] = {split.title: split} if split else {}
    persons, warnings = Persons(analysis.persons, analysis.exclusions), []
    for variable in covariates:
        reading = variable.read(connection, analysis.persons)
        if reading.title in terms:
            warnings.append(f"{reading.title} is in the model once, though it was chosen twice.")
            continue
        terms[reading.title] = reading
        persons = persons.with_value(reading)
        warnings += variable_cautions(reading, analysis.landmark)
    records = persons.records
    if not terms:
        raise OncohortError("A Cox model needs a split, or something to adjust for.")
    if records.empty:
        raise OncohortError(
            f"Nobody has every value that the model needs. Left out: {'; '.join(persons.exclusions)}."
        )
    model = cox_regression(
        records["months"],
        records["event"],
        pd.DataFrame({title: reading.values.loc[records.index] for title, reading in terms.items()}),
        strata=records["study_id"] if stratify_by_study else None,
        entry=records["entry"],
    )
    units = {title: reading.unit for title, reading in terms.items() if reading.is_number}
    n_strata = records["study_id"].nunique() if stratify_by_study else 1
    return AdjustedSurvival(
        analysis, model, units, n_strata, persons.exclusions, [*model.warnings, *warnings]
    )
