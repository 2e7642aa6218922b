"""The schedule and the sensor. Both start the job that holds the whole asset graph."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime

import dagster as dg

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.freshness import failed_refresh, is_being_written
from oncohort.analytics.storage.named_files import files_in
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.assets.graph import REFRESH_JOB
from oncohort.orchestration.runtime.files import fingerprint, write_signature
from oncohort.orchestration.settings.file import load_settings
from oncohort.orchestration.settings.schedule import Schedule, for_dagster
from oncohort.orchestration.sources.base import source_of

MOST_TRIES = 6
_BUSY = "A refresh is running."


def triggers(workspace: Workspace, schedule: Schedule) -> dg.Definitions:
    def when_due() -> dg.RunRequest | dg.SkipReason:
        return dg.SkipReason(_BUSY) if is_being_written(workspace) else dg.RunRequest()

    @dg.sensor(
        job_name=REFRESH_JOB,
        minimum_interval_seconds=schedule.watch_seconds or None,
        default_status=dg.DefaultSensorStatus.RUNNING,
    )
    def changed_files(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        """Refreshes once changed files have stayed the same for one interval, and after a failed refresh."""
        if is_being_written(workspace):
            return dg.SkipReason(_BUSY)
        seen, _, refreshed = (context.cursor or "").partition(" ")
        now = fingerprint(list(_local_files(workspace)))
        has_settled = now == seen and now != refreshed
        context.update_cursor(f"{now} {now if has_settled else refreshed}")
        if has_settled:
            return dg.RunRequest()
        if (failed := failed_refresh(workspace)) and failed.n_tries < MOST_TRIES:
            waited = datetime.now(UTC) - datetime.fromisoformat(failed.started_at)
            if waited.total_seconds() >= schedule.watch_seconds * 2 ** (failed.n_tries - 1):
                return dg.RunRequest(run_key=f"after {failed.started_at}")
        return dg.SkipReason("No file has changed, or one is still changing.")

    on_schedule = dg.schedule(
        for_dagster(schedule.cron or "@daily"),
        name="scheduled_refresh",
        job_name=REFRESH_JOB,
        execution_timezone=schedule.timezone,
        default_status=dg.DefaultScheduleStatus.RUNNING,
    )
    return dg.Definitions(
        schedules=[on_schedule(when_due)] if schedule.cron else [],
        sensors=[changed_files] if schedule.watch_seconds else [],
    )


def _local_files(workspace: Workspace) -> Iterator[tuple[str, list[int]]]:
    """The name, size and times of the settings, the saved cohorts and analyses, and the user's files."""
    files = [workspace.settings_file, *files_in(workspace.cohorts), *files_in(workspace.analyses)]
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
                yield str(file), write_signature(file)
