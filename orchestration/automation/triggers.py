"""The schedule and the sensor. Both start the refresh that the command runs, in a process of its own."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import dagster as dg

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.runtime.files import fingerprint
from oncohort.orchestration.runtime.lock import is_being_written
from oncohort.orchestration.settings.file import load_settings
from oncohort.orchestration.settings.schedule import Schedule
from oncohort.orchestration.sources.base import source_of

_BUSY = "A refresh is running."


def automation(workspace: Workspace, schedule: Schedule) -> dg.Definitions:
    @dg.op
    def refresh_workspace(context: dg.OpExecutionContext) -> None:
        """Its landings and its build show as runs of their own."""
        command = [sys.executable, "-m", "oncohort.orchestration", f"--workspace={workspace.root}", "refresh"]
        finished = subprocess.run(command, capture_output=True, text=True)
        context.log.info(finished.stderr)
        if finished.returncode:
            raise dg.Failure(finished.stderr)

    @dg.job(executor_def=dg.in_process_executor)
    def refresh() -> None:
        refresh_workspace()

    def when_due() -> dg.RunRequest | dg.SkipReason:
        return dg.SkipReason(_BUSY) if is_being_written(workspace) else dg.RunRequest()

    @dg.sensor(
        job=refresh,
        minimum_interval_seconds=schedule.watch_seconds or None,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def changed_files(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Waits until files have stayed the same for one interval, so that a copy can finish."""
        if is_being_written(workspace):
            return dg.SkipReason(_BUSY)
        seen, _, refreshed = (context.cursor or "").partition(" ")
        now = fingerprint(list(_local_files(workspace)))
        is_due = now == seen != refreshed
        context.update_cursor(f"{now} {now if is_due else refreshed}")
        return dg.RunRequest() if is_due else dg.SkipReason("No file has changed, or one is still changing.")

    on_schedule = dg.schedule(
        schedule.cron or "@daily",
        name="scheduled_refresh",
        job=refresh,
        execution_timezone=schedule.timezone,
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    return dg.Definitions(
        jobs=[refresh],
        schedules=[on_schedule(when_due)] if schedule.cron else [],
        sensors=[changed_files] if schedule.watch_seconds else [],
    )


def _local_files(workspace: Workspace) -> Iterator[tuple[str, int, int]]:
    """The name, size and time of the settings and of the user's files."""
    files: list[Path] = [workspace.settings_file]
    # A broken setting or a lost file counts as a change, and the refresh then says what is wrong.
    with suppress(OncohortError):
        settings = load_settings(workspace)
        files += [file for model in settings.models.values() for file in model.input_files(workspace.root)]
        for study_id in settings.sources:
            with suppress(OncohortError, OSError):
                files += source_of(workspace, settings, study_id).input_files()
    for file in files:
        with suppress(OSError):
            if not file.is_relative_to(workspace.raw):
                yield str(file), file.stat().st_size, file.stat().st_mtime_ns
