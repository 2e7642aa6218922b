"""What a release says about its models: what each learned, and how it did on patients it had not seen."""

from dataclasses import dataclass
from datetime import datetime

import duckdb
import pandas as pd
from sklearn.metrics import roc_curve

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.models.evaluation import BASELINES
from oncohort.analytics.models.metrics import Estimate, auc


@dataclass(frozen=True, eq=False)
class RocCurve:
    #: `false_positive_rate` and `true_positive_rate`, from (0, 0) to (1, 1).
    points: pd.DataFrame
    auc: Estimate
    n_persons: int


@dataclass(frozen=True, eq=False)
class ModelResults:
    """A model's current version. The frames are its rows of the warehouse's model tables."""

    model: str
    version: int
    kind: str
    outcome: str
    n_persons: int
    n_positive: int
    is_simulated: bool
    trained_at: datetime
    warning: str | None
    edges: pd.DataFrame
    metrics: pd.DataFrame
    baselines: pd.DataFrame
    #: Cross-validated, for 'model' and for each baseline that was measured.
    roc_curves: dict[str, RocCurve]

    def cross_validated(self, metric: str) -> Estimate:
        """A metric over all the persons learned from."""
        figures = _pooled(self.metrics).set_index("metric")
        return Estimate(*(figures[column][metric] for column in Estimate._fields))

    def comparisons(self, scheme: str) -> pd.DataFrame:
        """By `cohort`, the model's AUC on everyone tested, then beside each `baseline` on those who have it.

        Cross-validation gives the pooled cohort alone, and `leave_study_out` one cohort per study.
        """
        names = {"value": "model_auc", "lower": "model_lower", "upper": "model_upper"}
        everyone = self.metrics[self.metrics["metric"] == "auc"].rename(columns=names)
        rows = pd.concat([everyone, self.baselines], ignore_index=True)
        rows = _pooled(rows) if scheme == "cross_validation" else rows[rows["scheme"] == scheme]
        return rows.sort_values(["cohort", "baseline"], ascending=[True, False], na_position="first")


def model_status(connection: duckdb.DuckDBPyConnection) -> pd.DataFrame:
    """Every model in the settings with `is_trained` and `detail`, by name. Trained ones come first."""
    return connection.execute("from model_status order by is_trained desc, model").df().set_index("model")


def model_exclusions(connection: duckdb.DuckDBPyConnection, model: str) -> pd.DataFrame:
    """The patients that a model does not learn from, by study and reason."""
    query = "select study_id, reason, n_patients from model_exclusions where model = ? order by all"
    return connection.execute(query, [model]).df()


def model_results(connection: duckdb.DuckDBPyConnection, model: str) -> ModelResults:
    """The results of a trained model's current version."""
    found = connection.sql(
        """
        select
            model, version, kind, outcome, n_patients as n_persons, n_positive,
            is_simulated, trained_at, warning
        from model_versions
        where model = ? and is_current
        """,
        params=[model],
    ).to_arrow_table()
    if not len(found):
        raise OncohortError(f"There is no trained model named '{model}'.")
    (about,) = found.to_pylist()
    edges, metrics, baselines = (
        connection.execute(f"from {table} where model = ? and version = ?", [model, about["version"]]).df()
        for table in ["model_edges", "model_metrics", "model_baselines"]
    )
    measured = {
        name: column for name, column in BASELINES.items() if name in set(_pooled(baselines)["baseline"])
    }
    tested = connection.execute(
        """
        select observed, probability, patient_records.*
        from predictions
        inner join patient_records using (study_id, patient_id)
        where model = ? and is_held_out and observed is not null
        """,
        [model],
    ).df()
    curves = {name: _roc(tested, column) for name, column in ({"model": "probability"} | measured).items()}
    return ModelResults(**about, edges=edges, metrics=metrics, baselines=baselines, roc_curves=curves)


def _pooled(figures: pd.DataFrame) -> pd.DataFrame:
    return figures[(figures["scheme"] == "cross_validation") & (figures["cohort"] == "all")]


def _roc(tested: pd.DataFrame, score: str) -> RocCurve:
    scored = tested.dropna(subset=score)
    outcome, scores = scored["observed"].astype(bool), scored[score].astype(float)
    false_positive_rate, true_positive_rate, _ = roc_curve(outcome, scores)
    points = pd.DataFrame(
        {"false_positive_rate": false_positive_rate, "true_positive_rate": true_positive_rate}
    )
    return RocCurve(points, auc(outcome, scores), len(scored))
