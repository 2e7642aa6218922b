"""The one evaluation that every kind of model goes through."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from oncohort.analytics.models.dataset import Dataset
from oncohort.analytics.models.kinds import Estimator
from oncohort.analytics.models.metrics import auc, brier
from oncohort.analytics.models.specs import ModelSpec
from oncohort.analytics.models.validation import cross_validate, leave_studies_out, score
from oncohort.analytics.records import RECORD_KEY

METRICS = {"auc": auc, "brier": brier}
#: Each baseline ranks patients by one column, with nothing fitted.
BASELINES = {"tmb": "tmb_per_mb", "pdl1": "pdl1_percent"}
#: With fewer patients in a class, an interval would claim a precision that it does not have.
MIN_PER_CLASS_TO_MEASURE = 5


@dataclass(frozen=True, eq=False)
class Evaluation:
    """The rows of `predictions`, `model_metrics` and `model_baselines` for one version."""

    predictions: pd.DataFrame
    metrics: pd.DataFrame
    baselines: pd.DataFrame


def evaluate(spec: ModelSpec, dataset: Dataset, final: Estimator) -> Evaluation:
    """Validate a model, and score every record. `final` was fitted on all the training records."""
    held_out = cross_validate(spec, dataset)
    pooled = dataset.training.join(held_out)
    cohorts = [("cross_validation", "all", pooled)]
    cohorts += [
        ("cross_validation", str(study_id), tested) for study_id, tested in pooled.groupby("study_id")
    ]
    cohorts += [
        ("leave_study_out", study_id, scores.join(dataset.records))
        for study_id, scores in leave_studies_out(spec, dataset).items()
    ]
    metrics, baselines = [], []
    for scheme, cohort, tested in cohorts:
        key = {"scheme": scheme, "cohort": cohort}
        metrics += [key | row for row in _metrics(tested)]
        baselines += [key | row for row in _baselines(tested)]
    return Evaluation(_predictions(dataset, final, held_out), pd.DataFrame(metrics), pd.DataFrame(baselines))


def _predictions(dataset: Dataset, final: Estimator, held_out: pd.DataFrame) -> pd.DataFrame:
    records = dataset.records
    unseen = score(final, dataset, dataset.training, records.index.difference(held_out.index))
    scores = pd.concat([held_out, unseen])
    return records[RECORD_KEY].assign(
        probability=scores["probability"],
        is_held_out=records.index.isin(held_out.index),
        is_predicted_positive=scores["probability"] > scores["outcome_rate"],
        observed=records["outcome"].where(records["is_training"]),
    )


def _metrics(tested: pd.DataFrame) -> Iterator[dict[str, Any]]:
    if not _is_measurable(tested):
        return
    for name, measure in METRICS.items():
        yield {
            "metric": name,
            **measure(tested["outcome"], tested["probability"])._asdict(),
            **_sizes(tested),
            "n_training_patients": round(tested["n_training_patients"].mean()),
        }


def _baselines(tested: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """Each baseline's AUC beside the model's, both on the patients who have the baseline's value."""
    for name, column in BASELINES.items():
        measured = tested[tested[column].notna()]
        if not _is_measurable(measured):
            continue
        alone = auc(measured["outcome"], measured[column])
        model = auc(measured["outcome"], measured["probability"])
        n_assays = measured["tmb_assay"].nunique() if name == "tmb" else 0
        yield {
            "baseline": name,
            **dict(zip(["auc", "lower", "upper"], alone, strict=True)),
            **dict(zip(["model_auc", "model_lower", "model_upper"], model, strict=True)),
            **_sizes(measured),
            "warning": f"Pools TMB from {n_assays} assays, whose scales differ." if n_assays > 1 else None,
        }


def _sizes(tested: pd.DataFrame) -> dict[str, int]:
    return {"n_patients": len(tested), "n_positive": int(tested["outcome"].sum())}


def _is_measurable(tested: pd.DataFrame) -> bool:
    return min(tested["outcome"].sum(), (~tested["outcome"]).sum()) >= MIN_PER_CLASS_TO_MEASURE
