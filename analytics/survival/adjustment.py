"""A Cox model of the persons of a survival analysis."""

from collections.abc import Iterable
from dataclasses import dataclass

import duckdb
import pandas as pd

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.survival.analysis import SurvivalAnalysis
from oncohort.analytics.survival.cautions import event_cautions, follow_up_cautions, variable_cautions
from oncohort.analytics.survival.cox import CoxModel, cox_regression
from oncohort.analytics.text.display import Shown
from oncohort.analytics.variables import ByField
from oncohort.analytics.variables.design import Design, model_design
from oncohort.analytics.variables.persons import Persons
from oncohort.analytics.variables.variable import Variable, as_variable


@dataclass(frozen=True, eq=False, repr=False)
class AdjustedSurvival(Shown):
    """The result of `adjust_survival`."""

    analysis: SurvivalAnalysis
    model: CoxModel
    design: Design
    #: The unit of each term that is a number. Its hazard ratio is for one unit more.
    units: dict[str, str]
    #: How many strata have a baseline hazard of their own; 1 without any.
    n_strata: int
    #: By reason, the cohort's patient records that are not in the model.
    exclusions: dict[str, int]
    #: All that there is to say about the model and the persons in it.
    warnings: list[str]

    @property
    def persons(self) -> pd.DataFrame:
        """The rows of the analysis's `persons` that are in the model."""
        return self.design.persons.records

    @property
    def is_simulated(self) -> bool:
        return bool(self.persons["is_simulated"].any())

    def _heading(self) -> str:
        return f"{self.analysis.title}. {self.model._heading()}"

    def _rows(self) -> pd.DataFrame:
        return self.model._rows()


def adjust_survival(
    connection: duckdb.DuckDBPyConnection,
    analysis: SurvivalAnalysis,
    covariates: Iterable[Variable] = (),
    *,
    stratify_by_study: bool = True,
    strata: Iterable[Variable] = (),
) -> AdjustedSurvival:
    """Fit the analysis's groups and further variables together, with its entry times and landmark.

    Args:
        connection: From `connect()`.
        analysis: From `analyze_survival`.
        covariates: A number enters as it is, and a category against its first level.
            A person who lacks any of them is left out, and counted.
        stratify_by_study: Whether each study has a baseline hazard of its own.
        strata: Further variables to stratify by.
    """
    split = (analysis.split_name, analysis.split) if analysis.split else None
    layers = [*([ByField("study_id")] if stratify_by_study else []), *map(as_variable, strata)]
    persons = Persons(analysis.persons, analysis.exclusions)
    design = model_design(connection, persons, map(as_variable, covariates), layers, split).complete()
    if not design.terms:
        raise OncohortError("A Cox model needs a split, or something to adjust for.")
    records, stratum = design.persons.records, design.stratum()
    model = cox_regression(
        records["months"], records["event"], design.covariates(), strata=stratum, entry=records["entry"]
    )
    warnings = [
        *model.warnings,
        *follow_up_cautions(connection, analysis.cohort, records),
        *analysis.clock.cautions(records),
        *event_cautions(records.groupby("group", observed=True)["event"].sum().to_dict()),
    ]
    for reading in [*design.terms.values(), *design.strata]:
        warnings += variable_cautions(reading, records, analysis.landmark)
    return AdjustedSurvival(
        analysis=analysis,
        model=model,
        design=design,
        units={title: reading.unit for title, reading in design.terms.items() if reading.is_number},
        n_strata=1 if stratum is None else stratum.nunique(),
        exclusions=design.persons.exclusions,
        warnings=list(dict.fromkeys([*warnings, *design.warnings])),
    )
