"""Running Dagster's daemon, its UI and the dashboard together, and stopping them together."""

import os
import signal
import socket
import subprocess
import sysconfig
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.freshness import is_being_written, refresh_failures
from oncohort.analytics.storage.workspace import WORKSPACE_VARIABLE, Workspace
from oncohort.orchestration.analyses.inputs import analysis_ids
from oncohort.orchestration.assets.history import dagster_home, open_history
from oncohort.orchestration.definitions import open_graph
from oncohort.orchestration.runtime.console import complain, say
from oncohort.orchestration.runtime.lock import being_served, writing_to
from oncohort.orchestration.runtime.watchdog import killed_with_this_process
from oncohort.orchestration.settings.file import load_settings
from oncohort.orchestration.settings.schema import Settings

#: Dagster's UI can start and cancel runs and has no login, so it never listens beyond this machine.
_LOOPBACK = "127.0.0.1"
_SECONDS_TO_STOP = 10
_DEFINITIONS = [
    "-m",
    "oncohort.orchestration.automation.served",
    "-a",
    "definitions",
    "--log-level",
    "warning",
]

Programs = dict[str, subprocess.Popen[bytes]]


def serve(workspace: Workspace, dashboard_command: Sequence[str], dagster_port: int) -> None:
    """Return once the user or the system asks to stop. If one program ends, all do."""
    settings, log = load_settings(workspace), workspace.scratch / "serve.log"
    _require_free(dagster_port)
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stopping.set())
    with being_served(workspace), ExitStack() as running:
        # Done once here, so that the programs do not race to parse the dbt project and create the history.
        with (
            writing_to(workspace),
            open_history(workspace) as instance,
            open_graph(workspace, settings, instance),
        ):
            pass
        os.environ[WORKSPACE_VARIABLE] = str(workspace.root)
        home, output = running.enter_context(dagster_home(workspace)), running.enter_context(log.open("wb"))
        dashboard = running.enter_context(_started({"The dashboard": dashboard_command}, home))
        failures: list[str] = []
        while not stopping.is_set():
            with _started(_dagster_commands(dagster_port), home, output) as dagster:
                say(f"Refreshing {_when(settings)}. Dagster's UI is at http://{_LOOPBACK}:{dagster_port}")
                loaded = _graph_shape(workspace, settings)
                # Dagster loads the graph once, so it starts again when an asset comes or goes.
                while _graph_shape(workspace, settings) == loaded or is_being_written(workspace):
                    if stopping.wait(1):
                        break
                    for name, program in (dashboard | dagster).items():
                        if program.poll() is not None:
                            raise OncohortError(
                                f"{name} has stopped, and so has the rest. Dagster's log is {log}."
                            )
                    failures = _report_new_failures(workspace, failures)
                    # The sensor starts a refresh for a broken file, and that says what is wrong with it.
                    with suppress(OncohortError):
                        settings = load_settings(workspace)
        say("Stopping")


def _dagster_commands(port: int) -> dict[str, Sequence[str]]:
    scripts = sysconfig.get_path("scripts")
    return {
        "Dagster's daemon": [f"{scripts}/dagster-daemon", "run", *_DEFINITIONS],
        "Dagster's UI": [f"{scripts}/dagster-webserver", "-h", _LOOPBACK, "-p", str(port), *_DEFINITIONS],
    }


def _when(settings: Settings) -> str:
    schedule = settings.schedule
    return f"on the schedule '{schedule.cron}' ({schedule.timezone})" if schedule.cron else "on no schedule"


def _graph_shape(workspace: Workspace, settings: Settings) -> list[Any]:
    models = {name: model.input_tables() for name, model in settings.enabled_models.items()}
    return [settings.schedule, list(settings.sources), models, analysis_ids(workspace)]


def _report_new_failures(workspace: Workspace, reported: list[str]) -> list[str]:
    if is_being_written(workspace):
        return reported
    failures = refresh_failures(workspace)
    for failure in failures:
        if failure not in reported:
            complain(f"The release is behind. {failure}")
    if reported and not failures:
        say("The last refresh succeeded.")
    return failures


@contextmanager
def _started(
    commands: dict[str, Sequence[str]], folder: Path, log: IO[bytes] | None = None
) -> Iterator[Programs]:
    """Each in a process group of its own, since Dagster's programs leave children behind."""
    programs: Programs = {}
    with ExitStack() as running:
        for name, command in commands.items():
            programs[name] = program = subprocess.Popen(
                command, cwd=folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
            )
            running.callback(program.wait)
            running.enter_context(killed_with_this_process(program.pid))
        try:
            yield programs
        finally:
            for program in programs.values():
                with suppress(ProcessLookupError):
                    os.killpg(program.pid, signal.SIGTERM)
            for program in programs.values():
                with suppress(subprocess.TimeoutExpired):
                    program.wait(_SECONDS_TO_STOP)


def _require_free(port: int) -> None:
    try:
        socket.create_server((_LOOPBACK, port)).close()
    except OSError as error:
        raise OncohortError(f"Port {port} cannot be used ({error.strerror}). Give --dagster-port.") from None
