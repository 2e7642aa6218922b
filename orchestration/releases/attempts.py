"""Keeping a record of a refresh that has not succeeded, and telling someone when one fails."""

import sqlite3
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import duckdb

from oncohort.analytics.errors import OncohortError, cause_of
from oncohort.analytics.storage.freshness import UnfinishedRefresh, study_failures
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.runtime.console import warn
from oncohort.orchestration.runtime.files import timestamp, write_text
from oncohort.orchestration.settings.file import load_settings

_SECONDS_FOR_COMMAND = 60


@contextmanager
def recorded_attempt(workspace: Workspace) -> Iterator[None]:
    """Around a refresh, with the lock held. The record is written first, as a killed process writes none."""
    file = UnfinishedRefresh.file_in(workspace)
    last = UnfinishedRefresh.read_if_whole(file)
    if last and last.error is None:
        _run_failure_command(workspace, [last.explanation])
    record = UnfinishedRefresh(started_at=timestamp(), n_tries=last.n_tries + 1 if last else 1)
    try:
        write_text(file, record.to_json())
        yield
    except Exception as error:
        explained = _explained(workspace, error)
        record = record.model_copy(update={"error": cause_of(explained)})
        # On a full disk the record stays as it is, and still says that the refresh did not finish.
        with suppress(OSError):
            write_text(file, record.to_json())
        _run_failure_command(workspace, [record.explanation, *study_failures(workspace)])
        raise explained from error.__cause__
    file.unlink(missing_ok=True)
    if failures := study_failures(workspace):
        _run_failure_command(workspace, failures)


def _explained(workspace: Workspace, error: Exception) -> Exception:
    """A lack of memory or disk as a message; any other error as it is."""
    if isinstance(error, duckdb.OutOfMemoryException):
        return OncohortError(f"{error}\nRaise `compute.memory_gb`. The last release stays.")
    # Dagster's history is SQLite, whose errors come wrapped.
    cause = getattr(error, "orig", error)
    if isinstance(cause, duckdb.OperationalError | duckdb.FatalException | sqlite3.OperationalError):
        return OncohortError(
            f"{workspace.root} cannot be written. Is its disk full? {str(error).splitlines()[0]}"
        )
    return error


def _run_failure_command(workspace: Workspace, sentences: list[str]) -> None:
    """They go to its standard input, so that nothing from a user's file is ever run."""
    try:
        command = load_settings(workspace).schedule.on_failure
    except OncohortError:
        return
    if not command:
        return
    text = "\n".join([f"The release of {workspace.root} is behind.", *sentences, ""])
    try:
        subprocess.run(
            command,
            shell=True,
            input=text,
            text=True,
            cwd=workspace.root,
            timeout=_SECONDS_FOR_COMMAND,
            check=True,
        )
    except subprocess.SubprocessError as error:
        warn(f"`schedule.on_failure` did not work: {error}")
