"""Running the graph's jobs in this process, with their history kept in the workspace."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import dagster as dg

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.assets.landing import by_study
from oncohort.orchestration.definitions import BUILD_JOB, LAND_JOB, build_definitions
from oncohort.orchestration.runtime.files import write_text
from oncohort.orchestration.settings.file import load_settings

KEPT_RUNS = 200

_INSTANCE_SETTINGS = """\
telemetry:
  enabled: false
# The workspace's lock keeps refreshes apart, and unlike a queue it cannot be left jammed by a killed run.
run_coordinator:
  module: dagster.core.run_coordinator
  class: DefaultRunCoordinator
retention:
  schedule:
    purge_after_days: 30
  sensor:
    purge_after_days: 2
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager
"""
# Failures reach the user as messages, and the run history has the rest.
_QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


class Runner:
    def __init__(self, definitions: dg.Definitions, instance: dg.DagsterInstance) -> None:
        self._definitions, self._instance = definitions, instance

    def land(self, study_id: str) -> None:
        self._run(LAND_JOB, study_id)

    def build(self) -> None:
        self._run(BUILD_JOB)

    def _run(self, job_name: str, partition_key: str | None = None) -> None:
        job = self._definitions.resolve_job_def(job_name)
        try:
            job.execute_in_process(_QUIET, instance=self._instance, partition_key=partition_key)
        except dg.DagsterError as error:
            # Dagster wraps what a resource raises.
            raise error.__cause__ if isinstance(error.__cause__, OncohortError) else error from None


@contextmanager
def open_runner(workspace: Workspace) -> Iterator[Runner]:
    with dg.DagsterInstance.from_config(str(dagster_home(workspace))) as instance:
        _set_partitions(instance, list(load_settings(workspace).sources))
        _prune_history(instance)
        yield Runner(build_definitions(workspace), instance)


def dagster_home(workspace: Workspace) -> Path:
    """The folder of Dagster's run history, set up with telemetry off."""
    os.environ["DAGSTER_DISABLE_TELEMETRY"] = "1"
    home = workspace.scratch / "dagster"
    write_text(home / "dagster.yaml", _INSTANCE_SETTINGS)
    return home


def _prune_history(instance: dg.DagsterInstance) -> None:
    for run_id in instance.get_run_ids()[KEPT_RUNS:]:
        instance.delete_run(run_id)


def _set_partitions(instance: dg.DagsterInstance, study_ids: list[str]) -> None:
    name = str(by_study.name)
    instance.add_dynamic_partitions(name, study_ids)
    for study_id in set(instance.get_dynamic_partitions(name)) - set(study_ids):
        instance.delete_dynamic_partition(name, study_id)
