"""Training and validating rules on a study's expression."""

import hashlib
from dataclasses import asdict
from functools import cached_property

import pandas as pd

from oncohort.analytics.storage.model_versions import Description, StoredVersion
from oncohort.analytics.text.wording import counted, some_of, with_interval
from oncohort.orchestration.models.rules.dataset import ExpressionData, load_expression_data
from oncohort.orchestration.models.rules.prior import Prior, read_prior
from oncohort.orchestration.models.rules.settings import RulesModel
from oncohort.orchestration.models.trainer import Trained, Trainer
from oncohort.orchestration.runtime.console import say, warn


class RulesTrainer(Trainer[RulesModel]):
    def exclusions(self) -> pd.DataFrame:
        samples = self._data.samples
        left_out = samples[~samples["patient_id"].isin(self._data.training["patient_id"])]
        counts = left_out.drop_duplicates("patient_id").groupby("reason").size()
        return counts.reset_index(name="n_patients").assign(study_id=self.settings.study)

    def data_fingerprint(self) -> str:
        data = self._data
        # A group's name can change with other studies; only who shares one matters.
        samples = data.samples.drop(columns="person_id").assign(split_group=self._groups)
        digest = hashlib.sha256(repr([asdict(self._prior), data.values.columns.tolist()]).encode())
        digest.update(samples.to_csv().encode())
        digest.update(data.values.to_numpy().tobytes())
        return digest.hexdigest()

    def train(self, latest: StoredVersion | None, may_continue: bool) -> Trained:
        # numba takes a while to load, and most refreshes train no rules.
        from oncohort.orchestration.models.rules.fitting import fit_rules
        from oncohort.orchestration.models.rules.tables import rule_tables

        data, settings = self._data, self.settings
        training = data.training
        n_genes = counted(data.values.shape[1], "probe" if data.is_of_probes else "gene")
        say(f"{self.name}: learning rules from {counted(len(training), 'sample')} and {n_genes}")
        for note in self._prior.notes:
            warn(f"{self.name}: {note}")
        fitted = fit_rules(settings, data, self._prior, self._groups)
        query = "select is_simulated from studies where study_id = ?"
        is_simulated = self.connection.execute(query, [settings.study]).fetchall() == [(True,)]
        size = counted(len(training), "simulated sample" if is_simulated else "sample")
        genes = ", ".join(fitted.learner.genes) or "no gene"
        description = Description(
            outcome=f"{settings.outcome.removeprefix('attribute:')} {data.positive}",
            n_patients=training["person_id"].nunique(),
            n_positive=training.loc[training["class"] == data.positive, "person_id"].nunique(),
            training_studies=[settings.study],
            scored_studies=[settings.study],
            is_simulated=is_simulated,
            summary=f"rules on {genes} from {size}, cross-validated AUC {with_interval(*fitted.auc)}",
        )
        content = fitted.learner.to_stored()
        return Trained(description, content, rule_tables(settings, data, fitted, description, self._notes()))

    @cached_property
    def _data(self) -> ExpressionData:
        return load_expression_data(self.connection, self.settings)

    @cached_property
    def _prior(self) -> Prior:
        return read_prior(self.settings, self._data, self.workspace.root)

    @property
    def _groups(self) -> "pd.Series[int]":
        return self._data.samples.groupby("split_group", sort=False).ngroup()

    def _notes(self) -> list[str]:
        data = self._data
        by_reason = data.samples.groupby("reason").size()
        notes = [f"Left out {counted(n, 'sample')}: {reason}." for reason, n in by_reason.items()]
        if constant := data.constant_genes:
            notes.append(f"Left out {counted(len(constant), 'constant gene')} ({some_of(constant)}).")
        if data.is_of_probes:
            notes.append("The study's probes are not mapped to genes, so the rules name probes.")
        return notes + self._prior.notes
