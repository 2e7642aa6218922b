"""A version's model card, after the items of TRIPOD+AI. The same sections make the file and the page."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, Protocol

from oncohort.analytics.charts.calibration import (
    calibration_chart,
    decision_chart,
    survival_calibration_chart,
)
from oncohort.analytics.charts.network import STRONG, network_chart
from oncohort.analytics.charts.roc import roc_chart
from oncohort.analytics.models.patient.kinds import KINDS
from oncohort.analytics.models.patient.labels import RESEARCH_ONLY
from oncohort.analytics.models.patient.results import ModelResults
from oncohort.analytics.models.patient.specs import outcome_label
from oncohort.analytics.reports import model_tables as tables
from oncohort.analytics.reports import model_text as text
from oncohort.analytics.reports.document import Document
from oncohort.analytics.text.wording import counted, moment


class Writer(Protocol):
    """What a `Document` and a page have in common."""

    def heading(self, text: str) -> None: ...
    def paragraph(self, text: str) -> None: ...
    def items(self, texts: Iterable[str]) -> None: ...
    def figures(self, table: tables.Table, caption: str) -> None: ...
    def chart(self, chart: Any, caption: str) -> None: ...


class _File(Document):
    def figures(self, table: tables.Table, caption: str) -> None:
        self.table(table.shown, caption)


def model_card(results: ModelResults) -> Document:
    document = _File(f"Model card: {results.model}, version {results.version}")
    document.warning(
        f"{RESEARCH_ONLY} It learned from simulated patients." if results.is_simulated else RESEARCH_ONLY
    )
    for section in (about, data, structure, performance, meaning, usefulness, history):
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
    outcome = "an event during follow-up" if results.is_survival else outcome_label(results.outcome)
    out.paragraph(
        f"{persons}, of whom {results.n_with_outcome:,} ({results.n_with_outcome / results.n_patients:.0%}) "
        f"had {outcome}. Records that are known to be one person's count once. "
        "Every eligible person was used: no sample size was planned."
    )
    out.figures(tables.known_values(results), "Who has each feature")
    if results.exclusions:
        out.figures(tables.exclusions(results), "Exclusions")
    out.items(_provenance(results))


def structure(out: Writer, results: ModelResults) -> None:
    out.heading("What it learned")
    if len(results.rows("model_coefficients")):
        out.paragraph(
            "An input that nobody in the data has keeps its prior. Intervals are 95% credible ones."
        )
        out.figures(tables.coefficients(results), "Hazard ratios" if results.is_survival else "Odds ratios")
    elif "required_edges" in KINDS[results.kind].options:
        out.chart(network_chart(results), "Arcs show dependence, not cause.")
        if len((strengths := tables.edge_strengths(results)).shown):
            out.paragraph(
                "An edge's strength is the share of 500 general networks, found by hill climbing, that "
                f"have it in either direction. Over {STRONG} is strong. No pair that is left out is "
                "stronger than one that is listed."
            )
            out.figures(strengths, "Edge strengths")
    else:
        out.paragraph("This model has no short description. Each prediction comes with its contributions.")


def performance(out: Writer, results: ModelResults) -> None:
    out.heading("On held-out persons")
    ranking = tables.ranking_label(results)
    at_face_value = "On the diagonal, probabilities can be taken at face value."
    if results.is_survival:
        out.chart(survival_calibration_chart(results), at_face_value)
        out.paragraph(text.CONCORDANCE)
    else:
        out.chart(roc_chart(results), "Each baseline's curve is that of the persons who have its inputs.")
        out.chart(calibration_chart(results), at_face_value)
    if len(pooled := results.rows("model_baselines", "cross_validation")):
        out.heading("Against its baselines")
        out.paragraph(" ".join(text.about_baselines(results, pooled)))
        out.figures(tables.comparisons(pooled, ranking), "Cross-validated, against each baseline")
    out.heading("Each study left out in turn")
    if len(left_out := results.rows("model_metrics", "leave_study_out")):
        out.paragraph("The model learns from the other studies alone: the closer guide to a new cohort.")
        out.figures(tables.performance(left_out), "Left-out studies")
        if len(baselines := results.rows("model_baselines", "leave_study_out")):
            out.figures(tables.comparisons(baselines, ranking), "Left-out studies, against each baseline")
    else:
        out.paragraph("No study can be left out: that needs another, independent one to learn from.")


def meaning(out: Writer, results: ModelResults) -> None:
    out.heading("Prognostic or predictive")
    rows = results.controls()
    if rows is None or rows.empty:
        out.paragraph(text.without_controls(results, is_old_release=rows is None))
        return
    out.items(text.about_controls(rows))
    out.figures(tables.controls(rows), "Hazard ratios per standard deviation of the score")
    out.paragraph(text.CONTROLS)


def usefulness(out: Writer, results: ModelResults) -> None:
    out.heading("Subgroups" if results.is_survival else "Decisions and subgroups")
    if not results.is_survival:
        caption = "Selecting by the model is of use where its curve lies above both others."
        out.chart(decision_chart(results), caption)
    if len((groups := tables.subgroups(results)).shown):
        out.figures(groups, "Cross-validated, by subgroup")
    out.heading("Cross-validated, by study")
    by_study = results.rows("model_metrics").query("scheme == 'cross_validation'")
    out.figures(tables.performance(by_study), "Cross-validated, by study")


def history(out: Writer, results: ModelResults) -> None:
    out.heading("Scored before training")
    out.paragraph("Before new persons are learned from, the current version scores those it has never seen.")
    if len(prospective := results.prospective()):
        out.figures(tables.performance(prospective, by_version=True), "Scored before training")
    else:
        out.paragraph(
            "There is no such test yet: it takes five new persons with each outcome, or ten events."
        )
    out.heading("Versions")
    out.figures(tables.history(results), "Versions")


def _provenance(results: ModelResults) -> Iterator[str]:
    yield f"Studies: {', '.join(results.training_studies)}."
    yield f"Trained {moment(results.trained_at)}, on data with the fingerprint {results.data_fingerprint}."
    yield f"Settings: {json.dumps(results.settings, ensure_ascii=False)}"
