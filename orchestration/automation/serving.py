"""Running Dagster's daemon, its UI and the dashboard together, and stopping them together."""

import os
import signal
import socket
import subprocess
import sysconfig
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.workspace import WORKSPACE_VARIABLE, Workspace
from oncohort.orchestration.assets.runner import dagster_home, open_runner
from oncohort.orchestration.runtime.console import say
from oncohort.orchestration.runtime.lock import being_served, writing_to
from oncohort.orchestration.settings.file import load_settings

#: Dagster's UI can start and cancel runs and has no login, so it never listens beyond this machine.
_LOOPBACK = "127.0.0.1"
_SECONDS_TO_STOP = 10


def serve(workspace: Workspace, dashboard_command: Sequence[str], dagster_port: int) -> None:
    """Return once the user or the system asks to stop. If one program ends, all do."""
    schedule = load_settings(workspace).schedule
    _require_free(dagster_port)
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stopping.set())
    with being_served(workspace), ExitStack() as running:
        # Done once here, so that the programs do not race to parse the dbt project and create the history.
        with writing_to(workspace), open_runner(workspace):
            pass
        scripts, log = Path(sysconfig.get_path("scripts")), workspace.scratch / "serve.log"
        location = [
            "-m",
            "oncohort.orchestration.automation.served",
            "-a",
            "definitions",
            "--log-level",
            "warning",
        ]
        commands: dict[str, Sequence[str | Path]] = {
            "The dashboard": dashboard_command,
            "Dagster's daemon": [scripts / "dagster-daemon", "run", *location],
            "Dagster's UI": [
                scripts / "dagster-webserver",
                "-h",
                _LOOPBACK,
                "-p",
                str(dagster_port),
                *location,
            ],
        }
        log.write_bytes(b"")
        programs = {
            name: running.enter_context(_started(command, workspace, log if "Dagster" in name else None))
            for name, command in commands.items()
        }
        running.callback(_signal_all, list(programs.values()), signal.SIGTERM)
        when = (
            f"on the schedule '{schedule.cron}' ({schedule.timezone})" if schedule.cron else "on no schedule"
        )
        say(f"Refreshing {when}. Dagster's UI is at http://{_LOOPBACK}:{dagster_port}")
        while not stopping.wait(0.5):
            for name, program in programs.items():
                if program.poll() is not None:
                    raise OncohortError(f"{name} has stopped, and so has the rest. Dagster's log is {log}.")
        say("Stopping")


@contextmanager
def _started(
    command: Sequence[str | Path], workspace: Workspace, log: Path | None
) -> Iterator[subprocess.Popen[bytes]]:
    """In a process group of its own, since Dagster's programs leave children behind."""
    environment = {"DAGSTER_HOME": str(dagster_home(workspace)), WORKSPACE_VARIABLE: str(workspace.root)}
    with ExitStack() as files:
        output = files.enter_context(log.open("ab")) if log else None
        program = subprocess.Popen(
            command,
            cwd=dagster_home(workspace),
            env=os.environ | environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        yield program
    finally:
        deadline = time.monotonic() + _SECONDS_TO_STOP
        while program.poll() is None and time.monotonic() < deadline:
            time.sleep(0.1)
        _signal_all([program], signal.SIGKILL)
        program.wait()


def _signal_all(programs: list[subprocess.Popen[bytes]], number: signal.Signals) -> None:
    for program in programs:
        with suppress(ProcessLookupError):
            os.killpg(program.pid, number)


def _require_free(port: int) -> None:
    try:
        socket.create_server((_LOOPBACK, port)).close()
    except OSError as error:
        raise OncohortError(f"Port {port} cannot be used ({error.strerror}). Give --dagster-port.") from None
