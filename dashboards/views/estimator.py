"""One patient's estimate, from whatever is known. Nothing typed here is stored or put in the address."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
import streamlit as st

from oncohort.analytics.charts.contributions import contributions_chart
from oncohort.analytics.charts.predicted_curve import predicted_curve_chart
from oncohort.analytics.cohorts.oql.parser import merged
from oncohort.analytics.exploration.calls import python_program
from oncohort.analytics.models.patient.built_in import PRIOR_RATES
from oncohort.analytics.models.patient.explanation import FUSED_GENES, explain, input_notes
from oncohort.analytics.models.patient.features import feature
from oncohort.analytics.models.patient.labels import RANKINGS, RESEARCH_ONLY
from oncohort.analytics.models.patient.results import model_results, patient_models
from oncohort.analytics.models.patient.specs import ATTRIBUTE, is_query, outcome_label
from oncohort.analytics.models.patient.trained import TrainedModel
from oncohort.analytics.storage.model_versions import find_version
from oncohort.analytics.text.wording import plain, with_interval
from oncohort.dashboards import controls, elements, result_buttons
from oncohort.dashboards.snapshot import Snapshot

_KEY = "finding_"
#: By column of `patient_records`: its label, least and greatest value, and step.
_MEASURES = {
    "age_years": ("Age (years)", 0, 120, 1),
    "pack_years": ("Pack-years", 0, 400, 1.0),
    "ecog": ("ECOG status", 0, 4, 1),
    "tmb_per_mb": ("TMB (per Mb)", 0, 1000, 1.0),
    "pdl1_percent": ("PD-L1 (% of tumor cells)", 0, 100, 5.0),
    "albumin_g_per_dl": ("Albumin (g/dL)", 0.5, 8, 0.1),
    "nlr": ("Neutrophil-to-lymphocyte ratio", 0, 1000, 0.5),
    "line_of_therapy": ("Line of therapy", 1, 30, 1),
}
#: The same for the columns that flags are derived from: a label, and the choices.
_CHOICES: dict[str, tuple[str, list[Any]]] = {
    "smoking": ("Smoking", ["never", "former", "current"]),
    "histology": ("Histology", ["adenocarcinoma", "squamous", "other"]),
    "has_prior_therapy": ("Prior systemic therapy", [False, True]),
    "regimen": ("Regimen", ["monotherapy", "combination"]),
    "pdl1_category": ("PD-L1 band, without a score", ["negative", "low", "high"]),
}


def render(snapshot: Snapshot) -> None:
    models = patient_models(snapshot.connection)
    from_priors = ~models["is_trained"] & ~models["is_pinned"] & models.index.isin(PRIOR_RATES)
    if not (names := list(models.index[models["is_trained"] | from_priors])):
        elements.empty_state(
            "No model is trained", "The Models page and `oncohort status` say what each one needs."
        )
        return
    choice, notice = st.columns([1, 3], vertical_alignment="bottom")
    name = choice.selectbox("Model", names, **controls.kept("model"))
    with notice:
        elements.notes([RESEARCH_ONLY], "info")
    if from_priors[name]:
        model = TrainedModel.of_priors(name)
    else:
        model = TrainedModel.of(find_version(snapshot.workspace, name, release=snapshot.release))

    form, answer = st.columns(2, gap="large")
    with form.container(border=True):
        findings = _form(model)
    with answer:
        if problems := list(_problems(findings)):
            elements.notes(problems)
            elements.empty_state("No estimate", "Correct the finding, or leave it empty.")
        else:
            _estimate(snapshot, model, pd.DataFrame([findings]))
            result_buttons.python_of_page(_python(snapshot, model, findings))


def _python(snapshot: Snapshot, model: TrainedModel, findings: dict[str, Any]) -> str:
    return python_program(
        {("oncohort.analytics", "load_model"), ("pandas", "DataFrame")},
        "model = load_model({}, {}, workspace={})\nresult = model.predict(DataFrame([{}]))",
        model.name,
        None if model.is_from_priors else model.info.version,
        str(snapshot.workspace.root),
        {field: value for field, value in findings.items() if value is not None},
    )


def _form(model: TrainedModel) -> dict[str, Any]:
    hint, button = st.columns([3, 1], vertical_alignment="center")
    with hint:
        elements.caption("Leave whatever you do not know.")
    button.button("Clear", on_click=_clear, width="stretch")
    fields, findings = [field for field in model.input_fields if field != "age_bound"] + model.genes, {}
    for at, field in enumerate(fields):
        if at % 2 == 0:
            row = st.columns(2)
        with row[at % 2]:
            findings[field] = _ask(model, field)
    if any(not is_query(gene) for gene in model.genes):
        elements.caption("Mutated means a nonsynonymous call. Fusions and copy-number changes do not count.")
    return findings


def _clear() -> None:
    """Also the findings that only other models ask for."""
    for key in st.session_state:
        if str(key).startswith(_KEY):
            st.session_state[key] = None


def _ask(model: TrainedModel, field: str) -> Any:
    options: dict[str, Any] = {"key": _KEY + field, "placeholder": "Unknown", "persist_state": "session"}
    if field in _MEASURES:
        # A box with limits would keep its last value for one beyond them, and the estimate with it.
        label, _, _, step = _MEASURES[field]
        form = "%g" if isinstance(step, float) else "%d"
        return st.number_input(label, value=None, step=step, format=form, **options)
    if field in model.genes:
        label = f"{field} (not a fusion)" if field in FUSED_GENES else feature(field).label
        choices: list[Any] = list(feature(field).states or ())
    elif field in model.learner.columns and (states := model.learner.categories(field)):
        label, choices = feature(field).label, states
    elif field.startswith(ATTRIBUTE):
        return st.number_input(feature(field).label, value=None, **options)
    else:
        label, choices = _CHOICES.get(field, (plain(field), []))
    return st.selectbox(label, choices, None, _word, **options)


def _problems(findings: dict[str, Any]) -> Iterator[str]:
    for field, (label, least, most, _) in _MEASURES.items():
        if (value := findings.get(field)) is not None and not least <= value <= most:
            yield f"{label} is {value:g}, and must be from {least:g} to {most:g}."
    score, band = findings.get("pdl1_percent"), findings.get("pdl1_category")
    if (
        score is not None
        and band
        and band != (own := "negative" if score < 1 else "low" if score < 50 else "high")
    ):
        yield f"A PD-L1 of {score:g} is in the {own} band, not the {band} one."
    for query in (name for name, value in findings.items() if is_query(name) and value == "altered"):
        track = merged(query)
        if all(term.kind == "mutation" for term in track.terms) and all(
            findings.get(line.name) == "wild_type" for line in track.lines
        ):
            yield f"{track.label} cannot be altered in a gene that is wild type."


def _word(choice: object) -> str:
    return {True: "Yes", False: "No"}[choice] if isinstance(choice, bool) else plain(str(choice))


def _estimate(snapshot: Snapshot, model: TrainedModel, record: pd.DataFrame) -> None:
    (estimate,) = model.predict(record).to_dict("records")
    interval = (
        "no interval"
        if estimate["lower"] is None
        else "95% interval {lower:.0%} to {upper:.0%}".format_map(estimate)
    )
    persons = "simulated persons" if model.info.is_simulated else "persons"
    rate, basis = f"{model.outcome_rate:.0%}", f"of {model.info.n_patients:,} {persons}"
    elements.figures(
        (f"Probability of {outcome_label(model.spec.outcome)}", f"{estimate['probability']:.0%}", interval),
        ("Assumed on average", rate, "from no patients")
        if model.is_from_priors
        else ("Among those learned from", rate, basis),
    )
    elements.caption(
        f"From {estimate['n_known_features']} of {len(model.learner.columns)} features. "
        f"{_about(snapshot, model)} No interval here covers differences between centres."
    )
    elements.notes([str(model.info.warning)] if model.is_from_priors else [])
    elements.notes(input_notes(model, record), "info")
    if model.spec.is_survival:
        own, average = model.curves(record), model.curves(record.filter(["cancer_type"]))
        curve = predicted_curve_chart(own, average, model.spec.endpoint, is_simulated=model.info.is_simulated)
        elements.chart("Predicted curve", curve, data=own)
    rows = explain(model, record)
    if estimate["n_known_features"]:
        chart = contributions_chart(rows, is_simulated=model.info.is_simulated)
        elements.chart("Contributions", chart, data=rows)
    if len(unknown := rows.dropna(subset="probability")):
        shares = unknown["value"].map(_word) + unknown["probability"].map(" {:.0%}".format)
        by_feature = shares.groupby(unknown["feature"].to_numpy(), sort=False).agg(", ".join)
        labels = [feature(str(name)).label for name in by_feature.index]
        elements.table("Unknown features", {"Unknown": labels, "Given the findings": by_feature})


def _about(snapshot: Snapshot, model: TrainedModel) -> str:
    if model.is_from_priors:
        return f"This is {model.name} before any training."
    results = model_results(snapshot.connection, model.name)
    figure = f"{RANKINGS[results.ranking]} of {with_interval(*results.cross_validated(results.ranking))}"
    return f"This is version {model.info.version} of {model.name}, with a cross-validated {figure}."
