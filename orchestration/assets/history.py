"""Dagster's instance, which keeps the history of runs in the workspace."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import dagster as dg
import sqlalchemy
import yaml
from dagster._core.storage.event_log import ConsolidatedSqliteEventLogStorage

from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.runtime.files import write_text

KEPT_RUNS = 200


class EventLog(ConsolidatedSqliteEventLogStorage):
    """Dagster's own opens and syncs its file for each event, which takes longer than most assets do."""

    @cached_property
    def _engine(self) -> sqlalchemy.Engine:
        def connect() -> sqlite3.Connection:
            connection = sqlite3.connect(self.get_db_path(), timeout=60, check_same_thread=False)
            connection.execute("pragma synchronous = normal")
            return connection

        return sqlalchemy.create_engine("sqlite://", creator=connect, poolclass=sqlalchemy.QueuePool)

    @contextmanager
    def _connect(self) -> Iterator[sqlalchemy.Connection]:
        with self._engine.begin() as connection:
            yield connection

    def dispose(self) -> None:
        self._engine.dispose()
        super().dispose()


@contextmanager
def dagster_home(workspace: Workspace) -> Iterator[Path]:
    """A link to the history's folder. Dagster reads a path as a pattern, so one like `lab [2026]` fails."""
    os.environ["DAGSTER_DISABLE_TELEMETRY"] = "1"
    folder = workspace.scratch / "dagster"
    settings = {
        "telemetry": {"enabled": False},
        # The workspace's lock keeps refreshes apart, and unlike a queue a killed run cannot jam it.
        "run_coordinator": {"module": "dagster.core.run_coordinator", "class": "DefaultRunCoordinator"},
        "retention": {"schedule": {"purge_after_days": 30}, "sensor": {"purge_after_days": 2}},
        "compute_logs": {
            "module": "dagster._core.storage.noop_compute_log_manager",
            "class": "NoOpComputeLogManager",
        },
        "event_log_storage": {
            "module": __name__,
            "class": "EventLog",
            "config": {"base_dir": {"env": "DAGSTER_HOME"}},
        },
    }
    write_text(folder / "dagster.yaml", yaml.safe_dump(settings))
    with tempfile.TemporaryDirectory(prefix="oncohort-") as temporary:
        (link := Path(temporary, "dagster")).symlink_to(folder)
        os.environ["DAGSTER_HOME"] = str(link)
        yield link


@contextmanager
def open_history(workspace: Workspace) -> Iterator[dg.DagsterInstance]:
    with dagster_home(workspace) as home, dg.DagsterInstance.from_config(str(home)) as instance:
        yield instance


def prune_history(instance: dg.DagsterInstance) -> None:
    for run_id in instance.get_run_ids()[KEPT_RUNS:]:
        instance.delete_run(run_id)
