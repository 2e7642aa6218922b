"""What a release says about its patient models: what each learned, and how it did on unseen patients."""

import json
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import duckdb
import pandas as pd

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.stats.metrics import Estimate
from oncohort.analytics.storage.warehouse import sql_name


@dataclass(frozen=True, eq=False)
class ModelResults:
    """One version of a model: its row of `model_versions`, and a way to its rows of the other tables."""

    connection: duckdb.DuckDBPyConnection
    model: str
    version: int
    is_current: bool
    kind: str
    outcome: str
    n_patients: int
    #: None for a model of survival.
    n_positive: int | None
    training_studies: list[str]
    is_simulated: bool
    trained_at: datetime
    training_method: str
    settings: dict[str, Any]
    exclusions: dict[str, int]
    data_fingerprint: str
    warning: str | None

    @property
    def is_survival(self) -> bool:
        return self.kind == "cox"

    @property
    def ranking(self) -> str:
        """The metric of how well it ranks patients."""
        return "concordance" if self.is_survival else "auc"

    @property
    def n_with_outcome(self) -> int:
        """For a model of survival, the persons whose event was seen."""
        if self.n_positive is None:
            return int(self.rows("model_metrics", "cross_validation")["n_events"].iloc[0])
        return self.n_positive

    def controls(self) -> pd.DataFrame | None:
        """The rows of `model_controls`; None in a release from before that table."""
        try:
            return self.rows("model_controls")
        except duckdb.CatalogException:
            return None

    def rows(self, table: str, scheme: str | None = None) -> pd.DataFrame:
        """This version's rows of a table. The `cross_validation` scheme gives only the pooled cohort."""
        query = f"from {sql_name(table)} where model = ? and version = ?"
        rows = self.connection.execute(query, [self.model, self.version]).df()
        if scheme is None:
            return rows
        return rows[(rows["scheme"] == scheme) & ((rows["cohort"] == "all") | (scheme != "cross_validation"))]

    def cross_validated(self, metric: str) -> Estimate:
        """A metric over all the persons learned from."""
        figures = self.rows("model_metrics", "cross_validation").set_index("metric")
        return Estimate(*(figures[column][metric] for column in Estimate._fields))

    def prospective(self) -> pd.DataFrame:
        """The metrics of this and earlier versions on persons whom they scored before training."""
        query = "from model_metrics where model = ? and version <= ? and scheme = 'prospective'"
        return self.connection.execute(query, [self.model, self.version]).df()

    def history(self) -> pd.DataFrame:
        """Every version of the model with its cross-validated AUC or concordance, the latest first."""
        query = f"select * from model_versions left join ({_AUC}) using (model, version) where model = ?"
        return self.connection.execute(f"{query} order by version desc", [self.model]).df()


_AUC = """
    select model, version, value, lower, upper from model_metrics
    where scheme = 'cross_validation' and cohort = 'all' and metric in ('auc', 'concordance')
"""


def patient_models(connection: duckdb.DuckDBPyConnection) -> pd.DataFrame:
    """A row per model, with its status, current version and AUC or concordance. Trained models come first."""
    query = f"""
        select model, is_trained, is_pinned, detail, version, kind, outcome, n_patients, value, lower, upper,
            (
                select avg(value) from model_metrics as metrics
                where (metrics.model, metrics.version) = (status.model, versions.version)
                    and scheme = 'leave_study_out' and metric in ('auc', 'concordance')
            ) as mean_left_out_auc
        from model_status as status
        left join (from model_versions where is_current) as versions using (model)
        left join ({_AUC}) using (model, version)
        where status.family = 'patient'
        order by is_trained desc, status.rowid
    """
    return connection.execute(query).df().set_index("model")


def model_exclusions(connection: duckdb.DuckDBPyConnection, model: str) -> pd.DataFrame:
    """The patients that a model does not learn from, by study and reason."""
    query = "select study_id, reason, n_patients from model_exclusions where model = ? order by all"
    return connection.execute(query, [model]).df()


def model_results(
    connection: duckdb.DuckDBPyConnection, model: str, version: int | None = None
) -> ModelResults:
    """The results of a version of a patient model; by default of the current one."""
    columns = ", ".join(name for name in ModelResults.__annotations__ if name != "connection")
    query = f"""
        select {columns} from model_versions
        where model = ? and coalesce(version = ?, is_current) and family = 'patient'
    """
    found = connection.sql(query, params=[model, version]).to_arrow_table().to_pylist()
    if not found:
        raise OncohortError(f"There is no trained model of patients' outcomes named '{model}'.")
    (about,) = found
    about |= {name: json.loads(about[name]) for name in ("settings", "exclusions")}
    return ModelResults(connection, **about | {"training_studies": about["training_studies"].split(", ")})
