"""Predictions for new patients, and what there is to say about them."""

from collections.abc import Iterator

import pandas as pd

from oncohort.analytics.models.patient.baselines import BASELINES, baseline_scores
from oncohort.analytics.models.patient.evaluation import measure
from oncohort.analytics.models.patient.specs import outcome_label
from oncohort.analytics.models.patient.trained import TrainedModel
from oncohort.analytics.text.wording import counted, some_of, with_interval
from oncohort.orchestration.models.patient.new_patients import NewPatients
from oncohort.orchestration.runtime.console import say, warn


def prediction_rows(model: TrainedModel, patients: NewPatients) -> pd.DataFrame:
    rows, observed = model.predict(patients.records), patients.records["observed"]
    if observed.notna().any():
        rows["observed"] = observed
    return rows.assign(model=model.name, version=model.info.version, is_simulated=model.info.is_simulated)


def tell_of(model: TrainedModel, patients: NewPatients) -> None:
    records, cancer_type = patients.records, model.spec.cancer_type
    for text in patients.problems:
        warn(f"{text} --value FIELD:CODE=MEANING can say what a code means.")
    for text in patients.notes:
        say(text)
    if patients.unused:
        say(f"{model.name} does not use {some_of(patients.unused, 30)}.")
    is_other = (
        records["cancer_type"].notna() & ~records["cancer_type"].isin([cancer_type]) & bool(cancer_type)
    )
    if n_others := int(is_other.sum()):
        warn(f"{model.name} is for {cancer_type}. Another cancer: {counted(n_others, 'patient')}.")
    for line in _validation(model, records[~is_other & records["observed"].notna()]):
        say(line)
    say(
        f"The probability of {outcome_label(model.spec.outcome)}, learned from {model.info.n_patients:,} "
        f"{'simulated ' * model.info.is_simulated}patients ({model.outcome_rate:.0%} had it). "
        "For research, not for treating patients."
    )


def _validation(model: TrainedModel, records: pd.DataFrame) -> Iterator[str]:
    """How the model does on the patients whose outcome is given, if they are enough."""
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
    of = {
        row["metric"]: (row["value"], row["lower"], row["upper"])
        for row in figures["model_metrics"].to_dict("records")
    }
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
