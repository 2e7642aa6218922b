"""What each model learned, and how it does on persons it has not seen."""

from collections.abc import Iterable
from html import escape
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from oncohort.analytics.charts import survival_chart
from oncohort.analytics.cohorts import Cohort, Field
from oncohort.analytics.models.patient.kinds import KINDS
from oncohort.analytics.models.patient.labels import RESEARCH_ONLY
from oncohort.analytics.models.patient.results import (
    ModelResults,
    model_exclusions,
    model_results,
    patient_models,
)
from oncohort.analytics.models.patient.specs import outcome_label
from oncohort.analytics.reports import model_card, model_tables
from oncohort.analytics.reports.document import Document
from oncohort.analytics.storage.warehouse import open_read_only
from oncohort.analytics.survival import analyze_survival
from oncohort.analytics.text.wording import moment, plain, sentence
from oncohort.analytics.variables import ByPrediction, choices
from oncohort.dashboards import controls, downloads, elements, result_buttons
from oncohort.dashboards.snapshot import Snapshot

_FIGURE = r"[-+]?[\d,.]{1,9}%?( \(.*\)| / .*)?"
_CURRENT = "Current"


class Page:
    """Takes the sections of a model card. Two charts in a row stand side by side."""

    def __init__(self) -> None:
        self._beside: DeltaGenerator | None = None

    def heading(self, text: str) -> None:
        self._beside = None
        st.header(text, anchor=False)

    def paragraph(self, text: str) -> None:
        with self._beside or st.container():
            elements.caption(text)

    def items(self, texts: Iterable[str]) -> None:
        st.html(f"<ul>{''.join(f'<li>{escape(text)}</li>' for text in texts)}</ul>")

    def figures(self, table: model_tables.Table, caption: str) -> None:
        rows = table.shown
        numeric = [name for name in rows.columns[1:] if rows[name].astype("str").str.fullmatch(_FIGURE).any()]
        # A table of few columns fits beside a chart.
        self._beside = self._beside if len(rows.columns) <= 6 else None
        with self._beside or st.container():
            elements.table(caption, dict(rows.items()), numeric=numeric, data=table.data)

    def chart(self, chart: Any, caption: str) -> None:
        place, self._beside = (self._beside, None) if self._beside else st.columns(2)
        with place.container(border=True):
            elements.chart(chart.title.text, chart, border=False)
            elements.caption(caption)


def render(snapshot: Snapshot) -> None:
    models = patient_models(snapshot.connection)
    if models.empty:
        elements.empty_state("No models", "Name one in `oncohort.toml`, then run `oncohort refresh`.")
        return

    choice, of_version, notice = st.columns([3, 2, 8], vertical_alignment="bottom")
    model = choice.selectbox("Model", list(models.index), on_change=_forget_version, **controls.kept("model"))
    with notice:
        elements.notes([RESEARCH_ONLY], "info")
    if not models["is_trained"][model]:
        elements.empty_state(f"{model} is not trained", f"{sentence(models['detail'][model])}.")
        _exclusions(snapshot, model)
        return
    current = model_results(snapshot.connection, model)
    versions = [_CURRENT, *map(str, current.history()["version"])]
    version = of_version.selectbox("Version", versions, **controls.kept("version"))
    results = current if version == _CURRENT else model_results(snapshot.connection, model, int(version))
    if not results.is_current:
        elements.notes([f"This is version {version}. The one in use is version {current.version}."])
    elif models["is_pinned"][model]:
        elements.notes([f"Version {current.version} is pinned, so no later one replaces it."], "info")
    _results(snapshot, results, models[models["is_trained"]])
    result_buttons.python_of(snapshot, model_results, model, results.version)


def _forget_version() -> None:
    st.session_state["version"] = _CURRENT


def _results(snapshot: Snapshot, results: ModelResults, trained: pd.DataFrame) -> None:
    elements.notes([f"{sentence(results.warning)}."] if results.warning else [])
    _headline(results)
    views = {
        "Performance": lambda: model_card.performance(Page(), results),
        "Prognostic or predictive": lambda: model_card.meaning(Page(), results),
        "What it learned": lambda: model_card.structure(Page(), results),
        "Decisions and subgroups": lambda: model_card.usefulness(Page(), results),
        "Survival": lambda: _survival(snapshot, results),
        "History": lambda: _history(results),
        "Model card": lambda: _card(snapshot, results),
        "All models": lambda: Page().figures(model_tables.all_models(trained), "All models"),
    }
    with controls.open_tab(views, "model_view") as view:
        view()


def _headline(results: ModelResults) -> None:
    ranking, slope = map(results.cross_validated, [results.ranking, "calibration_slope"])
    outcome = "an event" if results.is_survival else outcome_label(results.outcome)
    elements.figures(
        (
            f"Cross-validated {model_tables.ranking_label(results)}",
            f"{ranking.value:.2f}",
            f"95% CI {ranking.lower:.2f} to {ranking.upper:.2f}",
        ),
        (
            "Calibration slope (1 is ideal)",
            f"{slope.value:.2f}",
            f"95% CI {slope.lower:.2f} to {slope.upper:.2f}",
        ),
        (
            "Simulated persons" if results.is_simulated else "Persons",
            f"{results.n_patients:,}",
            f"{results.n_with_outcome:,} with {outcome}",
        ),
        (KINDS[results.kind].label, f"Version {results.version}", f"trained {moment(results.trained_at)}"),
    )


def _survival(snapshot: Snapshot, results: ModelResults) -> None:
    cohort = Cohort((Field("study_id", tuple(results.training_studies)),))
    endpoints = choices.endpoints(snapshot.connection, cohort)
    if not (endpoints and results.is_current):
        elements.empty_state("No curves", "They need the current version, and survival times in its studies.")
        return
    endpoint = st.columns(3)[0].selectbox(
        "Endpoint", endpoints, format_func=plain, **controls.kept("endpoint")
    )
    analysis = analyze_survival(
        snapshot.connection, endpoint, cohort=cohort, split=ByPrediction(results.model)
    )
    elements.notes(analysis.warnings)
    if analysis.curves:
        elements.chart("Survival by predicted group", survival_chart(analysis), data=analysis.summary())
    elements.caption(analysis.split_method)


def _history(results: ModelResults) -> None:
    model_card.history(Page(), results)
    elements.caption(
        f"`oncohort models pin {results.model} VERSION` keeps a version current, "
        f"and `oncohort models rollback {results.model}` goes back by one."
    )


def _card(snapshot: Snapshot, results: ModelResults) -> None:
    def whole_card() -> Document:
        # The button is clicked after this run has closed its connection.
        with open_read_only(snapshot.release.warehouse_file) as connection:
            return model_card.model_card(model_results(connection, results.model, results.version))

    elements.caption("The file also holds the performance, structure and history of the other tabs.")
    downloads.offer_document(f"{results.model} version {results.version} card", whole_card)
    model_card.about(Page(), results)
    model_card.data(Page(), results)
    _exclusions(snapshot, results.model)


def _exclusions(snapshot: Snapshot, model: str) -> None:
    excluded = model_exclusions(snapshot.connection, model)
    st.header("Patients not learned from today", anchor=False)
    if excluded.empty:
        elements.caption("None: every patient in the warehouse is eligible.")
        return
    studies = excluded["study_id"].map(snapshot.study_label)
    columns: elements.Columns = {
        "Study": studies.mask(studies.duplicated()),
        "Reason": excluded["reason"].map(sentence),
        "Patients": excluded["n_patients"],
    }
    elements.table("Patients not learned from", columns, numeric=["Patients"], data=excluded)
