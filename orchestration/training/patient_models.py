"""Training a model of patients' outcomes."""

from functools import cached_property

import pandas as pd

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.models.dataset import Dataset, is_enough, load_dataset
from oncohort.analytics.models.evaluation import evaluate
from oncohort.analytics.models.specs import ModelSpec
from oncohort.analytics.models.store import Description, StoredVersion
from oncohort.analytics.models.trained import TrainedModel
from oncohort.analytics.models.validation import fit_on
from oncohort.orchestration.settings.patient_model import PatientModel
from oncohort.orchestration.training.trainer import Trained, Trainer


class PatientTrainer(Trainer[PatientModel]):
    settings_class = PatientModel
    upstream = ("patient_records", "gene_status", "study_overlaps")

    @cached_property
    def _spec(self) -> ModelSpec:
        root = self.settings.root
        return ModelSpec(self.name, self.settings.kind, {"root": root} if root else {})

    @cached_property
    def _dataset(self) -> Dataset:
        return load_dataset(self.connection, self._spec)

    def exclusions(self) -> pd.DataFrame:
        return self._dataset.exclusions

    def data_fingerprint(self) -> str:
        if not is_enough(self._dataset.training):
            raise OncohortError("it needs 30 patients")
        return self._dataset.fingerprint()

    def train(self, latest: StoredVersion | None) -> Trained:
        spec, dataset, training = self._spec, self._dataset, self._dataset.training
        estimator = fit_on(spec, dataset, training)
        evaluation = evaluate(spec, dataset, estimator)
        description = Description(
            outcome=spec.outcome,
            n_patients=len(training),
            n_positive=int(training["outcome"].sum()),
            training_studies=sorted(set(training["study_id"])),
            scored_studies=sorted(set(dataset.records["study_id"])),
            is_simulated=dataset.is_simulated,
            summary=f"{len(training):,} patients",
        )
        tables = {
            "model_metrics": evaluation.metrics,
            "model_baselines": evaluation.baselines,
            "model_edges": TrainedModel(spec, estimator, description).edges(),
            "predictions": evaluation.predictions,
        }
        return Trained(description, {"spec": spec.to_dict(), "estimator": estimator.to_dict()}, tables)
