"""Predictions for new patients, and what there is to say about them."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from pydantic import ValidationError

from oncohort.analytics.cohorts.connection import connect
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.models.patient.baselines import BASELINES, baseline_scores
from oncohort.analytics.models.patient.dataset import has_other_cancer
from oncohort.analytics.models.patient.evaluation import measure
from oncohort.analytics.models.patient.explanation import explain, input_notes
from oncohort.analytics.models.patient.specs import CALIBRATION_MONTHS, is_query, outcome_label
from oncohort.analytics.models.patient.subgroups import subgroups_of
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


def predict_patients(stored: StoredVersion | str, request: Request) -> Prediction:
    """`stored` is only a name for a model that answers from its priors."""
    model = TrainedModel.of_priors(stored) if isinstance(stored, str) else TrainedModel.of(stored)
    patients = _read(model, request)
    records = patients.records
    rows_of = _explained if request.explain else TrainedModel.curves if request.curve else _probabilities
    rows = rows_of(model, records)
    if request.file:
        rows.insert(0, "patient_id", records["patient_id"].loc[rows.index].array)

    warnings = [f"{text} --value FIELD:CODE=MEANING can say what a code means." for text in patients.problems]
    if (is_other := has_other_cancer(records, model.spec)).any():
        others = counted(is_other.sum(), "patient")
        warnings.append(f"{model.name} is for {model.spec.cancer_type}. Another cancer: {others}.")
        records = records[~is_other]
    if model.is_from_priors:
        warnings.append(str(model.info.warning))
    notes = [*patients.notes, *input_notes(model, records)]
    if patients.unused:
        notes.append(f"{model.name} does not use {some_of(patients.unused, 30)}.")
    notes += _validation_lines(model, records)
    basis = f"with {model.outcome_rate:.0%} assumed for an average patient"
    if not model.is_from_priors:
        noun = "simulated patient" if model.info.is_simulated else "patient"
        basis = f"learned from {counted(model.info.n_patients, noun)} ({model.outcome_rate:.0%} had it)"
    what = f"The probability of {outcome_label(model.spec.outcome)}"
    notes.append(f"{what}, {basis}. For research, not for treating patients.")
    return Prediction(rows, warnings, notes)


def _read(model: TrainedModel, request: Request) -> NewPatients:
    options = adding.field_rules(request.maps, request.values, request.patterns)
    options |= adding.given(date_order=request.date_order, cancer_type=request.cancer_type)
    try:
        rules = StudyRules(source="table", immunotherapy=True, **options)
    except ValidationError as error:
        raise OncohortError(error.errors()[0]["msg"].removeprefix("Value error, ")) from None
    references = _references(request) if any(map(is_query, model.genes)) else []
    if request.file:
        return from_file(request.file, model, rules, request.sheet, _lab_report(request), references)
    genes = []
    if request.workspace.current.exists():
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


def _explained(model: TrainedModel, records: pd.DataFrame) -> pd.DataFrame:
    """Each patient's first row is the outcome, with its probability."""
    outcome = model.predict(records)[["probability"]].assign(feature=model.spec.outcome, value="yes")
    rows = explain(model, records)
    return pd.concat([outcome, rows])[rows.columns].sort_index(kind="stable")


def _probabilities(model: TrainedModel, records: pd.DataFrame) -> pd.DataFrame:
    rows = model.predict(records)
    if records["observed"].notna().any():
        rows["observed"] = records["observed"]
    return rows.assign(model=model.name, version=model.info.version, is_simulated=model.info.is_simulated)


def _validation_lines(model: TrainedModel, records: pd.DataFrame) -> Iterator[str]:
    """How the model does on the patients whose outcome is given, if there are enough of them."""
    records = records[records["months" if model.spec.is_survival else "observed"].notna()]
    if records.empty:
        return
    parts = [
        model.learner.scores(model.features(records)),
        baseline_scores(records, model.spec),
        subgroups_of(records),
        records.filter(["months", "event", "tmb_assay"]),
    ]
    tested = pd.concat(parts, axis="columns")
    tested = tested.assign(outcome=records["observed"], n_training_patients=model.info.n_patients)
    figures = measure(model.spec, [("prospective", "all", tested)])
    if figures["model_metrics"].empty:
        return
    of = {row.metric: (row.value, row.lower, row.upper) for row in figures["model_metrics"].itertuples()}
    yield f"On the {len(tested):,} patients with an outcome (a fair test only if it learned from none):"
    slope = f"  Calibration slope {with_interval(*of['calibration_slope'])}"
    if model.spec.is_survival:
        yield f"  Concordance {with_interval(*of['concordance'])}"
        yield slope
        for months in CALIBRATION_MONTHS:
            if observed := of.get(f"observed_{months}_months"):
                expected = of[f"expected_{months}_months"]
                yield f"  At {months} months: {observed[0]:.0%} observed, {expected[0]:.0%} expected"
    else:
        yield f"  AUC {with_interval(*of['auc'])}, Brier score {with_interval(*of['brier'])}"
        yield f"{slope}; {of['observed_rate'][0]:.0%} observed, {of['expected_rate'][0]:.0%} expected"
    ranking = "concordance" if model.spec.is_survival else "AUC"
    for row in figures["model_baselines"].to_dict("records"):
        difference = with_interval(row["difference"], row["difference_lower"], row["difference_upper"])
        yield (
            f"  {BASELINES[row['baseline']]} (n = {row['n_patients']:,}): "
            f"{ranking} {row['auc']:.2f}, the model's {row['model_auc']:.2f}, difference {difference}"
        )
