"""One patient: their drivers and lines, record, samples, calls, timeline and predictions."""

from collections.abc import Mapping

import pandas as pd
import streamlit as st

from oncohort.analytics.charts.timeline import dated_events, timeline_chart
from oncohort.analytics.cohorts.fields import FIELDS, value_label
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.patient import Patient, load_patient, patient_names
from oncohort.analytics.storage.bounds import BOUND_COLUMNS
from oncohort.analytics.text.wording import counted, plain, sentence
from oncohort.dashboards import controls, current_cohort, elements, result_buttons
from oncohort.dashboards.elements import Badge, Captioned, Columns
from oncohort.dashboards.snapshot import Snapshot

#: The headline and the table of samples have these.
_SHOWN_ELSEWHERE = {
    *("study_id", "is_simulated", "sample_type", "is_sequenced", "panel_id", "tmb_per_mb", "tmb_assay"),
    *("pdl1_percent", "follow_up_months"),
}


def render(snapshot: Snapshot) -> None:
    cohort_box, patient_box = st.columns([3, 7])
    with cohort_box:
        names = snapshot.remembered(patient_names, current_cohort.choose(snapshot))
    name = patient_box.selectbox(
        "Patient",
        names,
        index=None,
        accept_new_options=True,
        placeholder="Choose one of the cohort, or type any patient or sample ID",
        **controls.kept("patient"),
    )
    if not (name or names):
        elements.empty_state("Nobody is in this cohort", "Choose another cohort, or type an ID.")
        return
    try:
        patient = snapshot.remembered(load_patient, name or names[0])
    except OncohortError as error:
        elements.empty_state("No such patient", str(error))
        return

    elements.lead(patient.patient_id, snapshot.study_label(patient.study_id))
    _other_records(patient)
    _drivers_and_lines(patient)
    record, findings = st.columns([3, 7], gap="medium")
    with record:
        _record(patient)
        _predictions(patient)
    with findings:
        _outcomes(patient)
        if len(dated_events(patient)):
            elements.chart(f"Timeline of {patient.patient_id}", timeline_chart(patient))
        _findings(patient)
    result_buttons.python_of(snapshot, load_patient, name or names[0])


def _other_records(patient: Patient) -> None:
    n_calls = {(study, other): n for study, other, n in patient.calls_elsewhere.to_numpy()}
    for study, other in patient.other_records.to_numpy():
        name, n = f"{study}:{other}", n_calls.get((study, other))
        ending = f", which has {counted(n, 'mutation')} that this record lacks." if n else "."
        elements.linked_note("The same person is ", name, {"patient": name}, ending)


def _drivers_and_lines(patient: Patient) -> None:
    if patient.drivers is None or patient.treatments is None:
        elements.caption("This release is older than drivers and lines of treatment. Run `oncohort refresh`.")
        return
    left, right = st.columns(2, gap="medium")
    with left:
        _drivers(patient, patient.drivers)
    with right:
        _lines(patient.treatments)


def _drivers(patient: Patient, drivers: pd.DataFrame) -> None:
    if drivers.empty:
        is_sequenced = patient.samples["is_sequenced"].any()
        elements.caption(
            "No putative driver among the genes that were profiled."
            if is_sequenced
            else "Drivers are unknown: no sample of this record was sequenced."
        )
        return
    changes = drivers["description"].fillna(drivers["kind"]) + drivers["is_germline"].map(
        {True: " (germline)"}
    ).fillna("")
    found = drivers.assign(change=changes).groupby(["gene", "change"], as_index=False)
    rows = found.agg(
        reason=("driver_reason", "first"), samples=("sample_id", lambda ids: ", ".join(ids.unique()))
    )
    columns: Columns = {
        "Putative driver": rows["gene"],
        "Change": rows["change"],
        "Reason": rows["reason"].map(sentence, na_action="ignore"),
        **({"Found in": rows["samples"]} if len(patient.samples) > 1 else {}),
    }
    elements.table("Drivers", columns, data=drivers)
    elements.caption("By a stated rule, which is no clinical annotation.")


def _lines(lines: pd.DataFrame) -> None:
    if lines.empty:
        elements.caption("No line of treatment is on record.")
        return
    endings = lines["stop_reason"].mask(lines["is_ongoing"], "Ongoing")
    columns: Columns = {
        "Line": lines["line"].tolist(),
        "Drugs": lines["agents"].map(sentence),
        "First day": lines["start_day"].tolist(),
        "Last day": lines["stop_day"].tolist(),
        **({"Ended": endings} if endings.notna().any() else {}),
    }
    elements.table("Lines of treatment", columns, numeric=["First day", "Last day"], data=lines)
    if (lines["line_source"] == "rule").any():
        elements.caption("Lines are numbered by rule, among the treatments on record.")


def _record(patient: Patient) -> None:
    known = {}
    for name, column in FIELDS.items():
        if name in _SHOWN_ELSEWHERE or (value := patient.record.get(name)) is None:
            continue
        if column.is_number:
            known[column.label] = f"{patient.record.get(BOUND_COLUMNS.get(name, '')) or ''}{value:.4g}"
        else:
            known[column.label] = value_label(name, str(value).lower() if isinstance(value, bool) else value)
    elements.table("Clinical record", {"Clinical record": known, "Value": known.values()})


def _predictions(patient: Patient) -> None:
    rows = patient.predictions
    if rows.empty:
        elements.caption("No model has scored this patient.")
        return
    notes = rows["is_held_out"].map({True: "held out", False: "not learned from"})
    columns: Columns = {
        "Model": map(Captioned, rows["model"], rows["outcome"].map(plain)),
        "Probability": map(Captioned, rows["probability"].map("{:.0%}".format), notes),
    }
    elements.table("Predictions", columns, numeric=["Probability"], data=rows)
    elements.caption("For research only, not for treating patients.")


def _outcomes(patient: Patient) -> None:
    if tiles := [
        (
            plain(row["endpoint"]),
            f"{row['months']:.1f} months",
            f"{'Event' if row['event'] else 'Censored'} · time origin: {plain(row['time_origin']).lower()}",
        )
        for row in patient.survival.to_dict("records")
    ]:
        elements.figures(*tiles)


def _findings(patient: Patient) -> None:
    samples, calls = patient.samples, patient.mutations
    if not samples.empty:
        assays = samples["panel_id"].astype("str").fillna("Exome or genome")
        numbers = {
            "TMB (mutations per Mb)": _with_bounds(samples, "tmb_per_mb", "{:.1f}"),
            "PD-L1 score (%)": _with_bounds(samples, "pdl1_percent", "{:g}"),
        }
        columns: Columns = {
            "Sample": samples["sample_id"],
            "Stands for the patient": [
                Badge("Index", "info") if x else None for x in samples["is_index_sample"]
            ],
            "Type": samples["sample_type"].map(plain, na_action="ignore"),
            "Assay": assays.where(samples["is_sequenced"], "Not sequenced"),
            **numbers,
        }
        elements.table("Samples", columns, numeric=numbers, data=samples)
    copies, fusions = patient.copy_number, patient.structural_variants
    events, own = patient.timeline, patient.attributes
    lists: Mapping[str, tuple[pd.DataFrame, Columns]] = {
        "Mutations": (
            calls,
            {
                "Gene": calls["gene"],
                "Protein change": calls["protein_change"],
                "Kind": calls["variant_classification"].astype("str").str.replace("_", " "),
                "Allele fraction": _decimals(calls["allele_fraction"], 2),
                "Counted": calls["is_counted"].map({True: "Yes", False: "No"}),
                "Sample": calls["sample_id"],
            },
        ),
        "Copy number": (
            copies,
            {
                "Gene": copies["gene"],
                "Change": ["Amplification" if value > 0 else "Deep deletion" for value in copies["value"]],
                "Sample": copies["sample_id"],
            },
        ),
        "Fusions": (
            fusions,
            {
                "Gene": fusions["gene_1"],
                "Partner": fusions["gene_2"],
                "Description": fusions["description"],
                "Sample": fusions["sample_id"],
            },
        ),
        "Events": (
            events,
            {
                "Event": events["event_type"].astype("str").str.lower().map(plain, na_action="ignore"),
                "First day": events["start_day"],
                "Last day": events["stop_day"],
                "Details": events["details"],
            },
        ),
        "As recorded": (
            own,
            {
                "Attribute": own["label"].fillna(own["attribute"]),
                "Value": own["value"],
                "Sample": own["sample_id"],
            },
        ),
    }
    if filled := {name: found for name, found in lists.items() if len(found[0])}:
        tabs = st.tabs([f"{name} ({len(rows):,})" for name, (rows, _) in filled.items()])
        for tab, (name, (rows, columns)) in zip(tabs, filled.items(), strict=True):
            with tab:
                elements.table(name, columns, numeric=["Allele fraction", "First day", "Last day"], data=rows)


def _with_bounds(samples: pd.DataFrame, field: str, template: str) -> pd.Series:
    signs = pd.Series(samples.get(BOUND_COLUMNS[field]), index=samples.index, dtype="str").fillna("")
    return signs + samples[field].map(template.format, na_action="ignore").astype("str")


def _decimals(numbers: pd.Series, digits: int) -> list[str | None]:
    return [None if pd.isna(number) else f"{number:.{digits}f}" for number in numbers]
