"""A version's model card, after the items of TRIPOD+AI. The same sections make the file and the page."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, Protocol

import pandas as pd

from oncohort.analytics.charts.calibration import calibration_chart, decision_chart
from oncohort.analytics.charts.network import STRONG, network_chart
from oncohort.analytics.charts.roc import roc_chart
from oncohort.analytics.models.patient.kinds import KINDS
from oncohort.analytics.models.patient.labels import RESEARCH_ONLY
from oncohort.analytics.models.patient.results import ModelResults
from oncohort.analytics.models.patient.specs import outcome_label
from oncohort.analytics.reports import model_tables as tables
from oncohort.analytics.reports import model_text as text
from oncohort.analytics.reports.document import Document
from oncohort.analytics.text.wording import counted, moment, sentence


class Writer(Protocol):
    """What a `Document` and a page have in common."""

    def heading(self, text: str) -> None: ...
    def paragraph(self, text: str) -> None: ...
    def items(self, texts: Iterable[str]) -> None: ...
    def table(self, rows: pd.DataFrame, caption: str) -> None: ...
    def chart(self, chart: Any, caption: str) -> None: ...


def model_card(results: ModelResults) -> Document:
    document = Document(f"Model card: {results.model}, version {results.version}")
    document.warning(
        f"{RESEARCH_ONLY} It learned from simulated patients." if results.is_simulated else RESEARCH_ONLY
    )
    for section in (about, data, structure, performance, usefulness, history):
        section(document, results)
    return document


def about(out: Writer, results: ModelResults) -> None:
    out.heading("Purpose and method")
    out.items(text.method(results))
    out.heading("Limits")
    out.items(text.limits(results))


def data(out: Writer, results: ModelResults) -> None:
    out.heading("Data")
    persons = counted(results.n_patients, "simulated person" if results.is_simulated else "person")
    out.paragraph(
        f"{persons}, of whom {results.n_positive:,} ({results.n_positive / results.n_patients:.0%}) had "
        f"{outcome_label(results.outcome)}. Records that are known to be one person's count once. "
        "Every eligible person was used: no sample size was planned."
    )
    out.table(tables.known_values(results), "Who has each feature")
    if results.exclusions:
        excluded = [(sentence(reason), f"{n:,}") for reason, n in results.exclusions.items()]
        out.table(pd.DataFrame(excluded, columns=["Left out when it was trained", "Records"]), "Exclusions")
    out.items(_provenance(results))


def structure(out: Writer, results: ModelResults) -> None:
    out.heading("What it learned")
    if len(results.rows("model_coefficients")):
        out.paragraph(
            "An input that nobody in the data has keeps its prior. Intervals are 95% credible ones."
        )
        out.table(tables.coefficients(results), "Odds ratios")
    elif "required_edges" in KINDS[results.kind].options:
        out.chart(network_chart(results), "Arcs show dependence, not cause.")
        if len(strengths := tables.edge_strengths(results)):
            out.paragraph(
                "An edge's strength is the share of 500 general networks, found by hill climbing, that "
                f"have it in either direction. Over {STRONG} is strong."
            )
            out.table(strengths, "Edge strengths")
    else:
        out.paragraph("This model has no short description. Each prediction comes with its contributions.")


def performance(out: Writer, results: ModelResults) -> None:
    out.heading("On held-out persons")
    out.chart(roc_chart(results), "Each baseline's curve is that of the persons who have its inputs.")
    out.chart(calibration_chart(results), "On the diagonal, probabilities can be taken at face value.")
    if len(pooled := results.rows("model_baselines", "cross_validation")):
        out.heading("Against its baselines")
        out.paragraph(" ".join([text.BASELINES, *pooled["warning"].dropna()]))
        out.table(tables.comparisons(pooled), "Cross-validated, against each baseline")
    out.heading("Each study left out in turn")
    if len(left_out := results.rows("model_metrics", "leave_study_out")):
        out.paragraph("The model learns from the other studies alone: the closer guide to a new cohort.")
        out.table(tables.performance(left_out).drop(columns="Version"), "Left-out studies")
        if len(baselines := results.rows("model_baselines", "leave_study_out")):
            out.table(tables.comparisons(baselines), "Left-out studies, against each baseline")
    else:
        out.paragraph("No study can be left out: that needs another, independent one to learn from.")


def usefulness(out: Writer, results: ModelResults) -> None:
    out.heading("Decisions and subgroups")
    out.chart(
        decision_chart(results), "Selecting by the model is of use where its curve lies above both others."
    )
    if len(groups := tables.subgroups(results)):
        out.table(groups, "Cross-validated, by subgroup")
    out.heading("Cross-validated, by study")
    by_study = results.rows("model_metrics").query("scheme == 'cross_validation'")
    out.table(tables.performance(by_study).drop(columns="Version"), "Cross-validated, by study")


def history(out: Writer, results: ModelResults) -> None:
    out.heading("Scored before training")
    out.paragraph("Before new persons are learned from, the current version scores those it has never seen.")
    if len(prospective := results.prospective()):
        out.table(tables.performance(prospective), "Scored before training")
    else:
        out.paragraph("There is no such test yet: it takes five new persons with each outcome.")
    out.heading("Versions")
    out.table(tables.history(results), "Versions")


def _provenance(results: ModelResults) -> Iterator[str]:
    yield f"Studies: {', '.join(results.training_studies)}."
    yield f"Trained {moment(results.trained_at)}, on data with the fingerprint {results.data_fingerprint}."
    yield f"Settings: {json.dumps(results.settings, ensure_ascii=False)}"
