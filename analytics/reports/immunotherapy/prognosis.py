"""Progression-free survival by predicted group."""

import duckdb
import pandas as pd

from oncohort.analytics.charts.survival import survival_chart
from oncohort.analytics.cohorts import Cohort, Field
from oncohort.analytics.reports.document import Document
from oncohort.analytics.reports.immunotherapy.patients import Patients
from oncohort.analytics.reports.immunotherapy.trials import Trial
from oncohort.analytics.survival import SurvivalAnalysis, analyze_survival
from oncohort.analytics.text.wording import p_value
from oncohort.analytics.variables.variable import as_variable

_GROUPS = ["Benefit less likely", "Benefit more likely"]


def describe_survival(
    document: Document, connection: duckdb.DuckDBPyConnection, patients: Patients, tans: dict[str, Trial]
) -> None:
    document.heading("Survival by predicted group", 3)
    if patients.records["months"].isna().all():
        document.paragraph("These patients have no progression-free survival.")
        return
    document.paragraph(
        "A patient's group comes from the splits that held them out: benefit is more likely if their "
        "probability is, on average, above the training patients' rate. Benefit is largely defined by "
        "progression, so a model that has seen a patient's outcome separates the curves too well."
    )

    def analyze(trial: Trial, role: str) -> SurvivalAnalysis:
        excess = trial.excess(role)
        excess = excess.set_axis(patients.records["person_id"].iloc[excess.index])
        split = as_variable(pd.cut(excess, [-1, 0, 1], labels=_GROUPS).rename("Predicted group"))
        return analyze_survival(
            connection, "PFS", cohort=Cohort((Field("study_id", tuple(patients.studies)),)), split=split
        )

    warnings: list[str] = []
    for gene_set, trial in tans.items():
        held_out = analyze(trial, "test")
        caption = f"As the paper's Figure 4, for the TAN of the {gene_set} genes."
        if held_out.log_rank_by_study:
            caption += f" Stratified by study, {p_value(held_out.log_rank_by_study.p)}."
        if seen := analyze(trial, "training").log_rank:
            caption += f" Grouped by the models that trained on them instead, {p_value(seen.p)}."
        document.chart(survival_chart(held_out), caption)
        warnings += held_out.warnings
    for warning in dict.fromkeys(warnings):
        document.warning(warning)
