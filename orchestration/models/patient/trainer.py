"""Training a model of patients' outcomes."""

from functools import cached_property

import pandas as pd

from oncohort.analytics.cohorts import load_cohort
from oncohort.analytics.cohorts.oql.names import current_symbol_hint
from oncohort.analytics.errors import OncohortError, did_you_mean
from oncohort.analytics.models.patient import dataset as datasets
from oncohort.analytics.models.patient.built_in import PRIOR_RATES
from oncohort.analytics.models.patient.controls import control_rows
from oncohort.analytics.models.patient.dataset import Dataset
from oncohort.analytics.models.patient.evaluation import evaluate, missingness
from oncohort.analytics.models.patient.labels import RANKINGS
from oncohort.analytics.models.patient.learner import class_of, with_chosen_features
from oncohort.analytics.models.patient.outcomes import outcome_rate
from oncohort.analytics.models.patient.specs import ModelSpec, is_query
from oncohort.analytics.models.patient.succession import CurrentVersion, training_rows, unseen_predictions
from oncohort.analytics.models.patient.trained import TrainedModel, stored_content
from oncohort.analytics.storage.model_versions import Description, StoredVersion
from oncohort.analytics.text.wording import with_interval
from oncohort.orchestration.contracts.vocabulary import seed
from oncohort.orchestration.models.patient.settings import PatientModel
from oncohort.orchestration.models.trainer import Tables, Trained, Trainer
from oncohort.orchestration.runtime.console import warn


class PatientTrainer(Trainer[PatientModel]):
    def exclusions(self) -> pd.DataFrame:
        return self._dataset.exclusions

    def data_fingerprint(self) -> str:
        if not datasets.is_enough(self._dataset.training):
            meanwhile = "; until then it answers from its priors" if self.name in PRIOR_RATES else ""
            raise OncohortError(_too_few(self._spec, self._dataset) + meanwhile)
        return self._dataset.fingerprint()

    def train(self, latest: StoredVersion | None, may_continue: bool) -> Trained:
        spec, dataset, training = self._spec, self._dataset, self._dataset.training
        self._warn_of_unknown_genes()
        sample = with_chosen_features(spec, dataset.sample(training.index))
        current = CurrentVersion(latest, dataset, self.connection) if latest else None
        prospective = current.prospective(spec) if current else {}
        updated = current.updated(spec, sample) if current and may_continue else None
        learner, method = updated or (class_of(spec).fit(spec, sample), "trained from nothing")

        tables = evaluate(spec, dataset, learner.columns) | learner.tables(spec, sample)
        pooled = tables["model_metrics"].query("cohort == 'all' and metric in ('auc', 'concordance')").iloc[0]
        ranking = f"{RANKINGS[pooled['metric']]} {with_interval(*pooled[['value', 'lower', 'upper']])}"
        for name, rows in prospective.items():
            tables[name] = pd.concat([tables.get(name), rows], ignore_index=True)
        unseen = dataset.records.index.difference(tables["predictions"].index)
        rate = outcome_rate(spec, sample)
        if len(unseen):
            probability = learner.scores(dataset.features.loc[unseen])["probability"]
            has_value = dataset.has_value.loc[unseen, learner.columns]
            scored = unseen_predictions(dataset.records.loc[unseen], probability, rate, has_value)
            tables["predictions"] = pd.concat([tables["predictions"], scored], ignore_index=True)
        tables["model_missingness"] = missingness(dataset, learner.columns)
        tables["training_rows"] = training_rows(dataset, learner.columns)

        patients = "simulated patients" if dataset.is_simulated else "patients"
        description = Description(
            outcome=spec.outcome,
            n_patients=len(training),
            n_positive=None if spec.is_survival else int(sample.outcome.sum()),
            training_studies=sorted(set(training["study_id"])),
            scored_studies=sorted(set(dataset.records["study_id"])),
            is_simulated=dataset.is_simulated,
            summary=f"{len(training):,} {patients}, cross-validated {ranking}",
            warning=_overlap_warning(dataset),
            training_method=method,
        )
        return Trained(description, stored_content(self.name, spec, learner, rate), tables)

    def current_tables(self, current: StoredVersion) -> Tables:
        spec = TrainedModel.of(current).spec
        dataset = self._dataset if spec == self._spec else self._load(spec)
        stored, version = current.table("predictions"), CurrentVersion(current, dataset, self.connection)
        tables = {"predictions": version.predictions(stored[stored["is_held_out"]])}
        if spec.needs_immunotherapy and self._spec.needs_immunotherapy:
            tables["model_controls"] = control_rows(
                self.connection, dataset.source, tables["predictions"], version.has_value
            )
        return tables

    @cached_property
    def _spec(self) -> ModelSpec:
        return self.settings.spec()

    @cached_property
    def _dataset(self) -> Dataset:
        return self._load(self._spec)

    def _load(self, spec: ModelSpec) -> Dataset:
        cohort = load_cohort(spec.cohort, self.workspace) if spec.cohort else None
        return datasets.load_dataset(self.connection, spec, cohort, is_pinned=self.settings.pin is not None)

    def _warn_of_unknown_genes(self) -> None:
        own = set(self._spec.genes) - set(PatientModel.built_in.get(self.name, {}).get("features", []))
        own = {gene for gene in own if not is_query(gene)}
        known = self.connection.execute("select gene from genes").df()["gene"] if own else []
        for gene in sorted(own - set(known)):
            hint = did_you_mean(gene, [row["gene"] for row in seed("common_genes")]) or did_you_mean(
                gene, known
            )
            hint = current_symbol_hint(self.connection, gene) or hint
            hint = hint or f" A study's own column is named as attribute:{gene}."
            warn(f"{self.name}: no study has the gene {gene}, so it is unknown for everyone.{hint}")


def _overlap_warning(dataset: Dataset) -> str | None:
    studies = set(dataset.training["study_id"])
    pooled = [
        f"{one} and {other}" for one, other in dataset.overlaps if one < other and {one, other} <= studies
    ]
    if not pooled:
        return None
    return f"cross-validation may be optimistic, as it pools overlapping studies ({'; '.join(pooled)})"


def _too_few(spec: ModelSpec, dataset: Dataset) -> str:
    outcome = datasets.independent_outcomes(dataset.training)
    who = [spec.cancer_type, "immunotherapy" if spec.needs_immunotherapy else None, "patients"]
    return (
        f"it needs {datasets.MIN_PATIENTS} {' '.join(filter(None, who))} with known {spec.outcome} "
        f"(at least {datasets.MIN_PER_CLASS} with and {datasets.MIN_PER_CLASS} without), "
        f"and found {len(outcome)} ({outcome.sum()} with, {(~outcome).sum()} without)"
    )
