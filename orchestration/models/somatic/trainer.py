"""Training the somatic model on the tumors that have a matched normal, and scoring all."""

from functools import cached_property, partial

import pandas as pd

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.models.somatic.classifier import MODEL, SomaticClassifier
from oncohort.analytics.models.somatic.evaluation import counts, curves, evaluate, groupings, importances
from oncohort.analytics.models.somatic.evidence import StarterFigures, shipped_figures
from oncohort.analytics.models.somatic.features import DEFAULT_FEATURES, PAPER_FEATURES
from oncohort.analytics.models.somatic.model import (
    FEWEST_PATIENTS,
    SomaticVersion,
    patients_with_both_classes,
)
from oncohort.analytics.storage.model_versions import Description, StoredVersion
from oncohort.analytics.text.wording import counted, with_interval
from oncohort.orchestration.models.somatic.settings import SomaticModel
from oncohort.orchestration.models.trainer import Tables, Trained, Trainer
from oncohort.orchestration.runtime.files import fingerprint

#: The table of `current_tables` that goes to dbt, and not into the release.
SCORES = "somatic_scores"

_ATTRIBUTES = """
    select distinct tumors.study_id, tumors.sample_id, lower(attribute) as attribute, value
    from int_tumor_samples as tumors
    inner join stg_clinical as clinical using (study_id, patient_id)
    where coalesce(clinical.sample_id, tumors.sample_id) = tumors.sample_id order by all
"""
_SIMULATED = "select study_id from int_study_rules where rule = 'simulated' and value = 'true'"


class SomaticTrainer(Trainer[SomaticModel]):
    @cached_property
    def _candidates(self) -> pd.DataFrame:
        return self._read_candidates(shipped_figures())

    def _read_candidates(self, figures: StarterFigures) -> pd.DataFrame:
        if not self.connection.sql("from int_tumor_samples limit 1").fetchall():
            raise OncohortError("it needs tumors from `oncohort add tumors`")
        from oncohort.orchestration.models.somatic.candidates import read_candidates

        cache = self.workspace.scratch / "copy_number_fits" if figures == shipped_figures() else None
        candidates = read_candidates(self.connection, str, figures, cache)
        if candidates.empty:
            raise OncohortError("no call of any tumor passes the filters")
        return candidates

    @cached_property
    def _training(self) -> pd.DataFrame | None:
        """None if there is too little to learn from. A patient marked as a test anywhere never trains."""
        rows = self._candidates
        is_test = rows["patient_id"].isin(rows.loc[rows["split"] == "test", "patient_id"])
        labelled = rows[rows["is_somatic"].notna() & ~is_test]
        return labelled if len(patients_with_both_classes(labelled)) >= FEWEST_PATIENTS else None

    @property
    def _features(self) -> list[str]:
        return list(PAPER_FEATURES if self.settings.preset == "paper" else DEFAULT_FEATURES)

    def data_fingerprint(self) -> str:
        if self._training is None:
            return fingerprint("starter", shipped_figures().model_dump())
        labels = ["patient_id", "split", "is_somatic", "is_indel", "purecn_probability"]
        rows = self._training[[*labels, *self._features]]
        cursor = self.connection.cursor()
        return fingerprint(str(cursor.from_df(rows).aggregate("sum(hash(*columns(*)))").fetchall()))

    def train(self, latest: StoredVersion | None, may_continue: bool) -> Trained:
        if (training := self._training) is None:
            return _starter()
        settings = self.settings
        learners, as_paper = list(dict.fromkeys(settings.learners)), settings.preset == "paper"
        fit = partial(SomaticClassifier.fit, features=self._features, learners=learners, as_paper=as_paper)
        model = SomaticVersion.train(training, fit, settings.folds)
        studies = sorted(set(training["study_id"]))
        is_simulated = not {study for (study,) in self.connection.sql(_SIMULATED).fetchall()}.isdisjoint(
            studies
        )
        scored = training.join(model.predict(training)).assign(scheme="cross_validation")
        overall = _overall(evaluate(scored, pd.DataFrame(columns=["attribute", "value"])))
        auc = overall.set_index("metric").loc["auc"]
        description = Description(
            outcome="is_somatic",
            n_patients=len(model.folds),
            n_positive=None,
            training_studies=studies,
            scored_studies=studies,
            is_simulated=is_simulated,
            summary=f"{counted(len(model.folds), 'simulated patient' if is_simulated else 'patient')}, "
            f"cross-validated AUC {with_interval(auc['value'], auc['lower'], auc['upper'])}",
        )
        return Trained(description, model.to_stored(), {"model_metrics": overall})

    def current_tables(self, current: StoredVersion) -> Tables:
        model = SomaticVersion.from_stored(current.content)
        rows = (
            self._candidates if model.figures == shipped_figures() else self._read_candidates(model.figures)
        )
        is_labelled = rows.groupby(["study_id", "sample_id"])["is_somatic"].transform("count") > 0
        schemes = rows["patient_id"].isin(model.folds).map({True: "cross_validation", False: "test"})
        scored = rows.join(model.predict(rows)).assign(scheme=schemes.where(is_labelled))
        labelled, classifier = scored[scored["is_somatic"].notna()], model.classifier()
        return {
            SCORES: scored.drop(columns="snp_vaf_counts").assign(
                model_version=current.info.version, is_starter_model=model.is_starter
            ),
            "somatic_metrics": evaluate(labelled, groupings(self.connection.sql(_ATTRIBUTES).df())),
            "somatic_curves": curves(labelled),
            "somatic_counts": counts(scored, classifier.learners),
            "somatic_importances": importances(classifier, rows),
        }


def _starter() -> Trained:
    description = Description(
        outcome="is_somatic",
        n_patients=0,
        n_positive=None,
        training_studies=[],
        scored_studies=[],
        is_simulated=False,
        summary="the starter model, which is fitted to each tumor with weights from public variants",
        warning=f"a model of your own needs {FEWEST_PATIENTS} training patients with a matched normal",
        training_method="shipped figures",
    )
    return Trained(description, SomaticVersion.starter().to_stored(), {})


def _overall(metrics: pd.DataFrame) -> pd.DataFrame:
    rows = metrics[(metrics["method"] == MODEL) & (metrics["grouping"] == "all")]
    return rows[["scheme", "metric", "value", "lower", "upper", "n_patients"]].assign(cohort="all")
