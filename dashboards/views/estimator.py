"""One patient's estimate, from whatever is known. Nothing typed here is stored or put in the address."""

from typing import Any

import pandas as pd
import streamlit as st

from oncohort.analytics.charts.contributions import contributions_chart
from oncohort.analytics.models.patient.explanation import explain
from oncohort.analytics.models.patient.features import feature
from oncohort.analytics.models.patient.labels import RESEARCH_ONLY
from oncohort.analytics.models.patient.results import model_results, patient_models
from oncohort.analytics.models.patient.specs import ATTRIBUTE, outcome_label
from oncohort.analytics.models.patient.trained import TrainedModel
from oncohort.analytics.storage.model_versions import find_version
from oncohort.analytics.text.wording import plain, with_interval
from oncohort.dashboards import controls, elements
from oncohort.dashboards.snapshot import Snapshot

#: By column of `patient_records`: its label, least and greatest value, and step.
_MEASURES = {
    "age_years": ("Age (years)", 0, 120, 1),
    "pack_years": ("Pack-years", 0, 400, 1),
    "ecog": ("ECOG status", 0, 4, 1),
    "tmb_per_mb": ("TMB (per Mb)", 0.0, 1000.0, 1.0),
    "pdl1_percent": ("PD-L1 (% of tumor cells)", 0, 100, 5),
    "albumin_g_per_dl": ("Albumin (g/dL)", 0.5, 8.0, 0.1),
    "nlr": ("Neutrophil-to-lymphocyte ratio", 0.0, 1000.0, 0.5),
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
    trained = list(patient_models(snapshot.connection).query("is_trained").index)
    if not trained:
        elements.empty_state(
            "No model is trained", "The Models page and `oncohort status` say what each one needs."
        )
        return
    choice, notice = st.columns([1, 3], vertical_alignment="bottom")
    name = choice.selectbox("Model", trained, **controls.kept("model"))
    with notice:
        elements.notes([RESEARCH_ONLY], "info")
    model = TrainedModel.of(find_version(snapshot.workspace, name, release=snapshot.release))

    form, answer = st.columns(2, gap="large")
    with form.container(border=True):
        elements.caption("Leave whatever you do not know.")
        fields, findings = [field for field in model.input_fields if field != "age_bound"] + model.genes, {}
        for at, field in enumerate(fields):
            if at % 2 == 0:
                row = st.columns(2)
            with row[at % 2]:
                findings[field] = _ask(model, field)
    with answer:
        _estimate(snapshot, model, pd.DataFrame([findings]))


def _ask(model: TrainedModel, field: str) -> Any:
    options: dict[str, Any] = {
        "key": f"finding_{field}",
        "placeholder": "Unknown",
        "persist_state": "session",
    }
    if field in _MEASURES:
        label, least, most, step = _MEASURES[field]
        return st.number_input(label, least, most, None, step, **options)
    if field in model.genes:
        label, choices = feature(field).label, list(feature(field).states or ())
    elif field in model.learner.columns and (states := model.learner.categories(field)):
        label, choices = feature(field).label, states
    elif field.startswith(ATTRIBUTE):
        return st.number_input(feature(field).label, value=None, **options)
    else:
        label, choices = _CHOICES.get(field, (plain(field), []))
    return st.selectbox(label, choices, None, _word, **options)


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
    elements.figures(
        (f"Probability of {outcome_label(model.spec.outcome)}", f"{estimate['probability']:.0%}", interval),
        ("Among those learned from", f"{model.outcome_rate:.0%}", f"of {model.info.n_patients:,} {persons}"),
    )
    area = model_results(snapshot.connection, model.name).cross_validated("auc")
    elements.caption(
        f"From {estimate['n_known_features']} of {len(model.learner.columns)} features. "
        f"The model's cross-validated AUC is {with_interval(*area)}. "
        "No interval here covers differences between centres."
    )
    rows = explain(model, record)
    if estimate["n_known_features"]:
        chart = contributions_chart(rows, is_simulated=model.info.is_simulated)
        elements.chart("Contributions", chart, data=rows)
    if len(unknown := rows.dropna(subset="probability")):
        shares = unknown["value"].map(_word) + unknown["probability"].map(" {:.0%}".format)
        by_feature = shares.groupby(unknown["feature"].to_numpy(), sort=False).agg(", ".join)
        labels = [feature(str(name)).label for name in by_feature.index]
        elements.table("Unknown features", {"Unknown": labels, "Given the findings": by_feature})
