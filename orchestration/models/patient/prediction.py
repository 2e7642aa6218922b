"""Predictions for new patients, and what there is to say about them."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from pydantic import ValidationError

from oncohort.analytics.cohorts.connection import connect
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.models.patient.baselines import BASELINES, baseline_scores
from oncohort.analytics.models.patient.evaluation import measure
from oncohort.analytics.models.patient.explanation import explain
from oncohort.analytics.models.patient.specs import is_query, outcome_label
from oncohort.analytics.models.patient.trained import TrainedModel
from oncohort.analytics.storage.model_versions import StoredVersion
from oncohort.analytics.text.wording import counted, some_of, with_interval
from oncohort.orchestration.models.patient.new_patients import (
    LabReport,
    NewPatients,
    from_file,
    from_findings,
)
from oncohort.orchestration.models.prediction import Prediction, Request
from oncohort.orchestration.settings.file import existing, load_settings
from oncohort.orchestration.settings.rules import StudyRules
from oncohort.orchestration.sources import adding
from oncohort.orchestration.sources.landings import landed_study
from oncohort.orchestration.sources.table.panels import StatedPanel
from oncohort.orchestration.sources.table.settings import PANEL_WORDS


def predict_patients(stored: StoredVersion, request: Request) -> Prediction:
    model = TrainedModel.of(stored)
    patients = _read(model, request)
    records = patients.records
    rows = explain(model, records) if request.explain else _probabilities(model, records)
    if request.file:
        rows.insert(0, "patient_id", records["patient_id"].loc[rows.index].array)

    warnings = [f"{text} --value FIELD:CODE=MEANING can say what a code means." for text in patients.problems]
    cancer_type = model.spec.cancer_type
    is_other = records["cancer_type"].notna() & ~records["cancer_type"].isin([cancer_type])
    if cancer_type and is_other.any():
        warnings.append(
            f"{model.name} is for {cancer_type}. Another cancer: {counted(is_other.sum(), 'patient')}."
        )
        records = records[~is_other]
    notes = list(patients.notes)
    if patients.unused:
        notes.append(f"{model.name} does not use {some_of(patients.unused, 30)}.")
    notes += _validation_lines(model, records[records["observed"].notna()])
    learned_from = counted(
        model.info.n_patients, "simulated patient" if model.info.is_simulated else "patient"
    )
    notes.append(
        f"The probability of {outcome_label(model.spec.outcome)}, learned from {learned_from} "
        f"({model.outcome_rate:.0%} had it). For research, not for treating patients."
    )
    return Prediction(rows, warnings, notes)


def _read(model: TrainedModel, request: Request) -> NewPatients:
    options = adding.field_rules(request.maps, request.values, request.patterns)
    try:
        rules = StudyRules(
            source="table", immunotherapy=True, **options, **adding.given(date_order=request.date_order)
        )
    except ValidationError as error:
        raise OncohortError(error.errors()[0]["msg"].removeprefix("Value error, ")) from None
    references = _references(request) if any(map(is_query, model.genes)) else []
    if request.file:
        return from_file(request.file, model, rules, request.sheet, _lab_report(request), references)
    with connect(request.workspace.root) as connection:
        genes = [gene for (gene,) in connection.execute("select gene from genes").fetchall()]
    return from_findings(request.findings, model, rules, genes, references)


def _references(request: Request) -> list[Path]:
    names = load_settings(request.workspace).reference_sources
    return [landed.folder for name in names if (landed := landed_study(request.workspace, name))]


def _lab_report(request: Request) -> LabReport | None:
    if request.findings_file is None:
        return None
    panel: StatedPanel = request.panel
    if request.panel:
        panel = word if (word := request.panel.lower()) in PANEL_WORDS else existing(Path(request.panel))
    return LabReport(existing(request.findings_file), panel, request.sequenced != "in_file")


def _probabilities(model: TrainedModel, records: pd.DataFrame) -> pd.DataFrame:
    rows = model.predict(records)
    if records["observed"].notna().any():
        rows["observed"] = records["observed"]
    return rows.assign(model=model.name, version=model.info.version, is_simulated=model.info.is_simulated)


def _validation_lines(model: TrainedModel, records: pd.DataFrame) -> Iterator[str]:
    """How the model does on the patients whose outcome is given, if there are enough of them."""
    if records.empty:
        return
    tested = baseline_scores(records).assign(
        outcome=records["observed"],
        probability=model.learner.probability(model.features(records)),
        tmb_assay=records["tmb_assay"],
        n_training_patients=model.info.n_patients,
    )
    figures = measure([("prospective", "all", tested)])
    if figures["model_metrics"].empty:
        return
    of = {row.metric: (row.value, row.lower, row.upper) for row in figures["model_metrics"].itertuples()}
    yield f"On the {len(tested):,} patients with an outcome (a fair test only if it learned from none):"
    yield f"  AUC {with_interval(*of['auc'])}, Brier score {with_interval(*of['brier'])}"
    yield (
        f"  Calibration slope {with_interval(*of['calibration_slope'])}; "
        f"{of['observed_rate'][0]:.0%} observed, {of['expected_rate'][0]:.0%} expected"
    )
    for row in figures["model_baselines"].to_dict("records"):
        difference = with_interval(row["difference"], row["difference_lower"], row["difference_upper"])
        yield (
            f"  {BASELINES[row['baseline']]} (n = {row['n_patients']:,}): "
            f"AUC {row['auc']:.2f}, the model's {row['model_auc']:.2f}, difference {difference}"
        )
