"""What a family of models provides, to be versioned and published like any other."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import duckdb
import pandas as pd

from oncohort.analytics.storage.model_versions import Description, StoredVersion
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.settings.model_base import ModelSettings

SettingsT = TypeVar("SettingsT", bound=ModelSettings)
#: Rows by table, without the `model` and `version` columns. A column that is left out is null.
Tables = dict[str, pd.DataFrame]


@dataclass(frozen=True, eq=False)
class Trained:
    description: Description
    #: The fitted model, as values that `json.dumps` takes.
    content: dict[str, Any]
    #: All are stored with the version, and those that a `tables.yml` declares are published.
    tables: Tables


class Trainer(ABC, Generic[SettingsT]):
    """One model, and its data as they stand in the build.

    An OncohortError from `data_fingerprint` or `train` skips the model with that reason, and the
    refresh goes on.
    """

    def __init__(
        self, workspace: Workspace, connection: duckdb.DuckDBPyConnection, name: str, settings: SettingsT
    ) -> None:
        self.workspace, self.connection, self.name, self.settings = workspace, connection, name, settings

    @abstractmethod
    def data_fingerprint(self) -> str:
        """Changes with all data that could change the fitted model or its validation."""

    @abstractmethod
    def train(self, latest: StoredVersion | None, may_continue: bool) -> Trained:
        """Fit and validate a successor to `latest`, from nothing unless it `may_continue` from that one."""

    def exclusions(self) -> pd.DataFrame:
        """`study_id`, `reason` and `n_patients` of those who are not learned from."""
        return pd.DataFrame(columns=["study_id", "reason", "n_patients"])

    def current_tables(self, current: StoredVersion) -> Tables:
        """Tables to publish in place of those stored, such as predictions for patients who came later."""
        return {}
