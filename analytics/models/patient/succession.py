"""From one version of a model to the next: testing it on those it has not seen, then learning from them."""

from dataclasses import dataclass
from functools import cached_property

import duckdb
import pandas as pd

from oncohort.analytics.cohorts.records import RECORD_KEY
from oncohort.analytics.models.learner import Sample
from oncohort.analytics.models.patient.dataset import Dataset, has_other_cancer, read_features
from oncohort.analytics.models.patient.evaluation import measure, pooled_and_by_study
from oncohort.analytics.models.patient.features import as_learned
from oncohort.analytics.models.patient.learner import Change, PatientLearner
from oncohort.analytics.models.patient.specs import ModelSpec
from oncohort.analytics.models.patient.trained import TrainedModel, verdicts
from oncohort.analytics.storage.model_versions import StoredVersion
from oncohort.analytics.text.wording import counted

#: Everyone who was ever scored before training, each by the version that was then current.
TO_DATE = "to_date"
_IDENTITY = [*RECORD_KEY, "person_id"]


def training_rows(dataset: Dataset, columns: list[str]) -> pd.DataFrame:
    """The training patients with their features, stored so that the next version can unlearn them."""
    return dataset.training[[*_IDENTITY, "outcome"]].join(dataset.features[columns])


def unseen_predictions(
    records: pd.DataFrame, probability: pd.Series, rate: float, has_value: pd.DataFrame
) -> pd.DataFrame:
    """Rows of `predictions` for records whose persons were not learned from."""
    rows = records[RECORD_KEY].assign(probability=probability, is_held_out=False)
    return rows.assign(**verdicts(probability, rate, has_value))


@dataclass(eq=False)
class CurrentVersion:
    """A stored version, beside today's data."""

    stored: StoredVersion
    dataset: Dataset
    connection: duckdb.DuckDBPyConnection

    @cached_property
    def model(self) -> TrainedModel:
        return TrainedModel.of(self.stored)

    def predictions(self, held_out: pd.DataFrame) -> pd.DataFrame:
        """The held-out rows that still have a record, and its own for everyone it has never seen."""
        records = self.dataset.records
        rows = records.index[self._is_unseen]
        probability, rate = self._scores(rows)["probability"], self.model.outcome_rate
        unseen = unseen_predictions(records.loc[rows], probability, rate, self.has_value.loc[rows])
        # Older versions stored no count, and gave a verdict from no inputs.
        n_known = records[RECORD_KEY].assign(n_known_features=self.has_value.sum(axis="columns"))
        held_out = held_out.drop(columns="n_known_features", errors="ignore").merge(n_known)
        verdict = held_out["is_predicted_positive"].astype("boolean").where(held_out["n_known_features"] > 0)
        scored = pd.concat([held_out.assign(is_predicted_positive=verdict), unseen], ignore_index=True)
        # A suspected duplicate shares its twin's folds, even if its record names another cancer.
        source = self.dataset.source
        return scored.merge(source.loc[~has_other_cancer(source, self.model.spec), RECORD_KEY])

    @cached_property
    def has_value(self) -> pd.DataFrame:
        """Which of its features each of today's records has."""
        return self._features.notna()

    def prospective(self, spec: ModelSpec) -> dict[str, pd.DataFrame]:
        """Test this version on the persons about to be learned from, and add them to the running record."""
        before, training = self.model.spec, self.dataset.training
        if any(getattr(before, key) != getattr(spec, key) for key in ("outcome", "positive", "is_survival")):
            return {}
        trained_on = self.stored.info.training_studies
        overlapping = [other for study, other in self.dataset.overlaps if study in trained_on]
        new = training[self._is_unseen.loc[training.index] & ~training["study_id"].isin(overlapping)]
        scores = new[RECORD_KEY].assign(
            version=self.stored.info.version,
            **self._scores(new.index).to_dict("series"),
            n_training_patients=self.stored.info.n_patients,
        )
        cohorts = pooled_and_by_study("prospective", scores.merge(training))
        if "prospective_scores" in self.stored.table_names:
            earlier = self.stored.table("prospective_scores").merge(training[RECORD_KEY])
            scores = pd.concat([earlier, scores], ignore_index=True)
            if len(earlier) and len(new):
                cohorts.append(("prospective", TO_DATE, scores.merge(training)))
        figures = {
            name: rows.assign(version=self.stored.info.version)
            for name, rows in measure(spec, cohorts).items()
        }
        return figures | {"prospective_scores": scores}

    def updated(self, spec: ModelSpec, sample: Sample) -> tuple[PatientLearner, str] | None:
        """The learner brought up to date with the sample, and how; None if that takes a new fit."""
        learner, columns = TrainedModel.of(self.stored).learner, list(sample.features.columns)
        if not learner.is_incremental or self.model.spec != spec or learner.columns != columns:
            return None
        old, new = self._learned_from, training_rows(self.dataset, columns)
        before, now = (
            pd.util.hash_pandas_object(rows.drop(columns="person_id"), index=False) for rows in (old, new)
        )
        added, removed = (
            Sample(rows[columns], rows["outcome"].to_numpy(bool), rows["study_id"].to_numpy())
            for rows in (new[~now.isin(before)], old[~before.isin(now)])
        )
        if (how := learner.update(sample, Change(added, removed))) is None:
            return None
        return learner, (
            f"{how} from version {self.stored.info.version}: "
            f"{counted(len(added.outcome), 'record')} learned, {len(removed.outcome):,} unlearned"
        )

    @cached_property
    def _learned_from(self) -> pd.DataFrame:
        return self.stored.table("training_rows")

    @cached_property
    def _is_unseen(self) -> pd.Series:
        """A new study can link persons, so those learned from are found by their records too."""
        records, old = self.dataset.records, self._learned_from
        is_same_record = pd.MultiIndex.from_frame(records[RECORD_KEY]).isin(
            pd.MultiIndex.from_frame(old[RECORD_KEY])
        )
        seen_groups = records.loc[is_same_record | records["person_id"].isin(old["person_id"]), "split_group"]
        # A model of simulated patients says nothing about real ones.
        is_comparable = self.stored.info.is_simulated == self.dataset.is_simulated
        return ~records["split_group"].isin(seen_groups) & is_comparable

    @cached_property
    def _features(self) -> pd.DataFrame:
        columns, dataset = self.model.learner.columns, self.dataset
        if set(columns) <= set(dataset.features):
            return dataset.features[columns].where(dataset.has_value[columns])
        # The stored version has other features than today's settings.
        return read_features(self.connection, dataset.source, columns)

    def _scores(self, rows: pd.Index) -> pd.DataFrame:
        if rows.empty:
            return pd.DataFrame({"probability": []}, rows, dtype=float)
        return self.model.learner.scores(as_learned(self._features.loc[rows], self.model.spec))
