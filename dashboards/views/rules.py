"""Biomarker rules: what they say, how the prior shaped them, and the genes that they use."""

from itertools import cycle

import streamlit as st

from oncohort.analytics.charts.rules import MEASURES, frequency_chart, sweep_chart, values_chart
from oncohort.analytics.models.patient.labels import RESEARCH_ONLY
from oncohort.analytics.models.rules.results import RuleResults, rule_models, rule_results
from oncohort.analytics.reports.rules import tables
from oncohort.analytics.text.wording import counted, mid_sentence, moment, plain, sentence
from oncohort.dashboards import controls, elements, result_buttons
from oncohort.dashboards.results import worded_table
from oncohort.dashboards.snapshot import Snapshot

_IS_NEW_MODEL = "rules_is_new_model"


def render(snapshot: Snapshot) -> None:
    models = rule_models(snapshot.connection)
    if models.empty:
        elements.empty_state(
            "No rule models yet",
            'In oncohort.toml, add a `[models.NAME]` table with `kind = "rules"`, a `study` that has '
            'expression and, if you like, `expected = ["EGFR"]`. Then run `oncohort refresh`.',
        )
        return
    model = st.selectbox(
        "Model", list(models.index), width=360, on_change=_note_new_model, **controls.kept("rules")
    )
    if not models.at[model, "is_trained"]:
        elements.empty_state(f"{model} is not trained", f"It was {models.at[model, 'detail']}.")
        return
    results = snapshot.remembered(rule_results, model)
    if st.session_state.pop(_IS_NEW_MODEL, False):
        st.session_state["strength"] = f"{results.summary['prior_weight']:g}"
    _headline(results, snapshot.study_label(results.summary["study_id"]))
    views = {"Rules": _rules, "Prior and validation": _validation}
    with controls.open_tab(views, "rules_view") as view:
        view(results)
    result_buttons.python_of(snapshot, rule_results, model)


def _note_new_model() -> None:
    """Another model opens at its own strength, which a callback has no open connection to read."""
    st.session_state[_IS_NEW_MODEL] = True


def _headline(results: RuleResults, study: str) -> None:
    summary = results.summary
    outcome = mid_sentence(plain(summary["outcome"].removeprefix("attribute:")))
    elements.lead(
        f"Rules for {outcome} in {study}",
        f"Version {summary['version']}, trained {moment(summary['trained_at'])}. {RESEARCH_ONLY}",
    )
    elements.figures(
        ("Held-out AUC", f"{summary['auc']:.2f}", f"95% CI {summary['lower']:.2f} to {summary['upper']:.2f}"),
        ("Samples", f"{summary['n_samples']:,}", f"Of {counted(summary['n_patients'], 'person')}"),
        ("Genes in the rules", str(len(results.genes)), f"Of {summary['n_genes']:,}"),
        ("Strength of the prior", f"{summary['prior_weight']:g}", sentence(results.prior)),
    )
    elements.notes(results.notes, "info")


def _rules(results: RuleResults) -> None:
    worded_table("Rules", tables.rules_table(results.rules), results.rules)
    elements.caption(
        tables.RULES_CAPTION if results.genes else "No gene explains the class better than chance."
    )
    if results.genes:
        st.header("The chosen genes by class", anchor=False)
    for gene, column in zip(results.genes, cycle(st.columns(2))):
        with column:
            data = results.values[results.values["gene"] == gene]
            elements.chart(f"{gene} by class", values_chart(results, gene), data=data)


def _validation(results: RuleResults) -> None:
    summary, sweep = results.summary, results.sweep
    elements.caption(f"{results.size}, in {results.scheme}. Cuts and genes are learned inside each fold.")
    if len(sweep) > 1:
        measures = [measure for measure in MEASURES if sweep[measure].notna().any()]
        for measure, column in zip(measures, st.columns(len(measures)), strict=True):
            chart = sweep_chart(
                sweep, measure, "dashed: in use", summary["is_simulated"], summary["prior_weight"]
            )
            with column:
                elements.chart(MEASURES[measure], chart, data=sweep)
        elements.caption(results.why_this_strength)
        worded_table("Sweep", tables.sweep_table(sweep), sweep)

    left, right = st.columns(2)
    with left:
        st.header("How often each gene is chosen", anchor=False)
        strengths = list(sweep["prior_weight"])
        strength = summary["prior_weight"]
        if len(strengths) > 1:
            by_label = {f"{each:g}": each for each in strengths}
            kept = controls.kept("strength")
            strength = by_label[st.select_slider("At strength", list(by_label), f"{strength:g}", **kept)]
        if strength in set(results.frequencies["prior_weight"]):
            elements.chart("Genes chosen", frequency_chart(results, strength), data=results.frequencies)
        else:
            elements.caption("No fold's model holds a gene.")
    with right:
        st.header("Beside other classifiers", anchor=False)
        worded_table("Classifiers", tables.comparison_table(results))
        elements.caption("All use the same folds and cuts. Only the rules have a prior.")
