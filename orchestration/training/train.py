"""Bringing one model up to date with the marts."""

import json
from datetime import UTC, datetime
from typing import Any

import duckdb

from oncohort.analytics.models.dataset import (
    MIN_PATIENTS,
    MIN_PER_CLASS,
    Dataset,
    independent_outcomes,
    is_enough,
    load_dataset,
)
from oncohort.analytics.models.evaluation import evaluate
from oncohort.analytics.models.specs import ModelSpec
from oncohort.analytics.models.trained import TrainedModel
from oncohort.analytics.models.validation import fit_on
from oncohort.analytics.workspace import Workspace
from oncohort.orchestration.training.versions import (
    StoredVersion,
    delete_orphans,
    intact_versions,
    published_numbers,
    record_published,
    write_version,
)


def train_model(
    workspace: Workspace, connection: duckdb.DuckDBPyConnection, spec: ModelSpec
) -> dict[str, Any]:
    """Train a new version unless the latest still holds, and return the model's entry for the release.

    The entry has `versions`, `current` (None if the model was skipped), a one-line `note`, and `exclusions`.
    Exclusions are not part of a version, so that a study of another cancer makes no new one.
    """
    record_published(workspace)
    delete_orphans(workspace, spec.name)
    published = published_numbers(workspace, spec.name)
    versions = intact_versions(workspace, spec.name, published)
    dataset = load_dataset(connection, spec)

    if is_enough(dataset.training):
        if not (versions and _still_holds(versions[-1].model, spec, dataset)):
            versions.append(_train_version(workspace, spec, dataset, max(published, default=0) + 1))
        current, note = versions[-1].model.version, _summary(versions[-1])
    else:
        current, note = None, _reason_to_skip(spec, dataset)
    return {
        "versions": [version.model.version for version in versions],
        "current": current,
        "note": note,
        "exclusions": dataset.exclusions.to_dict("records"),
    }


def _still_holds(model: TrainedModel, spec: ModelSpec, dataset: Dataset) -> bool:
    # Compared as they are stored, where a tuple and a list are the same.
    before, now = (json.dumps(each.to_dict(), sort_keys=True) for each in (model.spec, spec))
    return before == now and model.data_fingerprint == dataset.fingerprint()


def _train_version(workspace: Workspace, spec: ModelSpec, dataset: Dataset, version: int) -> StoredVersion:
    training = dataset.training
    model = TrainedModel(
        spec=spec,
        estimator=fit_on(spec, dataset, training),
        version=version,
        trained_at=datetime.now(UTC).isoformat(timespec="seconds"),
        data_fingerprint=dataset.fingerprint(),
        is_simulated=dataset.is_simulated,
        n_patients=len(training),
        n_positive=int(training["outcome"].sum()),
        training_studies=sorted(set(training["study_id"])),
        scored_studies=sorted(set(dataset.records["study_id"])),
        warning=_overlap_warning(dataset),
    )
    evaluation = evaluate(spec, dataset, model.estimator)
    tables = {
        "model_metrics": evaluation.metrics,
        "model_baselines": evaluation.baselines,
        "model_edges": model.edges(),
        "predictions": evaluation.predictions,
    }
    return write_version(workspace, model, tables)


def _overlap_warning(dataset: Dataset) -> str | None:
    studies = set(dataset.training["study_id"])
    pooled = [
        f"{one} and {other}" for one, other in dataset.overlaps if one < other and {one, other} <= studies
    ]
    if not pooled:
        return None
    return f"cross-validation may be optimistic, as it pools overlapping studies ({'; '.join(pooled)})"


def _summary(version: StoredVersion) -> str:
    model, metrics = version.model, version.table("model_metrics")
    auc = metrics.query("scheme == 'cross_validation' and cohort == 'all' and metric == 'auc'").iloc[0]
    patients = "simulated patients" if model.is_simulated else "patients"
    summary = (
        f"version {model.version}, {model.n_patients:,} {patients}, "
        f"cross-validated AUC {auc['value']:.2f} ({auc['lower']:.2f} to {auc['upper']:.2f})"
    )
    return f"{summary}; {model.warning}" if model.warning else summary


def _reason_to_skip(spec: ModelSpec, dataset: Dataset) -> str:
    outcome = independent_outcomes(dataset.training)
    return (
        f"skipped: it needs {MIN_PATIENTS} {spec.cancer_type} immunotherapy patients "
        f"with known {spec.outcome} (at least {MIN_PER_CLASS} with and {MIN_PER_CLASS} without), "
        f"and found {len(outcome)} ({outcome.sum()} with, {(~outcome).sum()} without)"
    )
