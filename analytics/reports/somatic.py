"""The tumor-only paper's analyses, on the warehouse's tumors."""

import duckdb
import pandas as pd

from oncohort.analytics.charts import somatic as charts
from oncohort.analytics.models.somatic import tables
from oncohort.analytics.models.somatic.card import card
from oncohort.analytics.models.somatic.model import STARTER_NOTICE
from oncohort.analytics.models.somatic.results import TumorResults
from oncohort.analytics.reports.document import Document
from oncohort.analytics.storage.model_versions import StoredVersion
from oncohort.analytics.text.wording import sentence

_PUBLISHED = pd.DataFrame(
    [
        ["TabNet", "0.942", "0.762", "0.852", "0.550"],
        ["XGBoost", "0.946", "0.757", "0.861", "0.558"],
        ["LightGBM", "0.949", "0.766", "0.867", "0.570"],
        ["PureCN", "0.850", "0.592", "0.824", "0.520"],
    ],
    columns=["Method", "TCGA AUC", "TCGA MCC", "Melanoma AUC", "Melanoma MCC"],
)


def somatic_section(document: Document, connection: duckdb.DuckDBPyConnection) -> None:
    results = TumorResults(connection)
    document.heading("Somatic calls and TMB from the tumor alone (McLaughlin et al.)")
    document.paragraph(
        "The paper's tumors are under controlled access, so its figures cannot be reproduced from open data. "
        "Its analyses are run here on the warehouse's own tumors."
    )
    if results.is_simulated:
        document.warning(
            "These tumors are simulated. Their figures say nothing of real ones, or of the paper's."
        )
    if results.is_starter:
        document.warning(STARTER_NOTICE)
    if not (results.is_simulated or results.is_starter):
        document.table(_PUBLISHED, "As published, on the paper's own test sets")
    if not results.schemes:
        document.paragraph(
            "No tumor with a matched normal has been scored. Add some with `oncohort add tumors`."
        )
        return
    document.paragraph(f"{sentence(results.status)}.")
    document.table(tables.filter_steps(results), "Alleles left after each filter")
    for scheme in results.schemes:
        _scheme(document, results, scheme)
    document.heading("What the model uses", 3)
    document.chart(charts.importance_chart(results), "Over a sample of the candidates.")


def somatic_card(stored: StoredVersion, connection: duckdb.DuckDBPyConnection) -> Document:
    """A release keeps the figures by method only for the current version."""
    document, results = Document(f"Model card: {stored.info.name}"), TumorResults(connection)
    document.warning("For research, not for treating patients.")
    document.table(card(stored), "The model")
    measured = set(zip(results.metrics["model"], results.metrics["version"], strict=True))
    for scheme in results.schemes if (stored.info.name, stored.info.version) in measured else []:
        if results.is_simulated:
            document.warning("These tumors are simulated. Their figures say nothing of real ones.")
        document.table(tables.by_method(results, scheme), f"{tables.SCHEMES[scheme]}, with 95% intervals")
    return document


def _scheme(document: Document, results: TumorResults, scheme: str) -> None:
    document.heading(tables.SCHEMES[scheme], 3)
    document.table(
        tables.by_method(results, scheme), "All candidates, with 95% intervals from resampling patients"
    )
    for grouping, group, caption in [
        ("variant_type", "snv", "SNVs"),
        ("variant_type", "indel", "Indels"),
        ("purecn", "called", "The candidates that PureCN called"),
    ]:
        if not (rows := tables.by_method(results, scheme, grouping, group)).empty:
            document.table(rows, caption)
    for column in results.group_columns:
        if not (rows := tables.by_group(results, scheme, f"column:{column}", sentence(column))).empty:
            document.table(rows, f"The model, by {column}")
    if results.has_curves(scheme):
        for metric in ("auc", "average_precision"):
            document.chart(charts.curve_chart(results, scheme, metric), "At 500 quantiles of each score.")
    # The second scheme would only repeat the charts on other patients.
    if scheme != results.schemes[0] or results.tested(scheme).empty:
        return
    document.table(tables.by_group(results, scheme, "patient", "Patient"), "The model, per patient")
    document.chart(charts.concordance_chart(results, scheme), "On the grey line the two are equal.")
    document.table(tables.concordance(results, scheme), tables.regression(results))
    document.paragraph(
        f"The corrected TMB's interval holds the matched TMB in {results.coverage(scheme):.0%}."
    )
    for column in results.group_columns[:1]:
        if not (rows := tables.audit(results, scheme, column)).empty:
            document.chart(charts.audit_chart(results, scheme, column), "One point for each patient.")
            document.table(rows, f"TMB by {column}, with rank-sum tests")
    for metric in ("precision", "sensitivity"):
        document.chart(charts.per_patient_chart(results, scheme, metric), "One point for each patient.")
