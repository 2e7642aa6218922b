"""The real daemon, UI and dashboard. Most of this test's time is spent waiting for the next minute."""

import json
import os
import signal
import socket
import subprocess
import time

import dagster as dg
import httpx
import psutil

from oncohort.analytics.storage.releases import current_release
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.automation.triggers import automation
from oncohort.orchestration.runtime.lock import writing_to
from oncohort.orchestration.settings.file import create_settings, save_study
from oncohort.orchestration.settings.schedule import Schedule
from tests.support.cli import COMMAND, environment, oncohort, one_error


def with_table(root):
    workspace = Workspace(root)
    create_settings(workspace)
    (root / "ours.csv").write_text("Patient,Age\na,60\n")
    save_study(workspace, "ours", {"source": "table", "path": "ours.csv"})
    return workspace


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def processes_in(workspace):
    """Those that were started for the workspace, by their environment."""
    processes = psutil.process_iter(["environ", "cmdline"], ad_value={})
    return [p.info["cmdline"] for p in processes if str(workspace.root) in (p.info["environ"] or {}).values()]


def test_the_daemon_fires_the_schedule_and_ctrl_c_stops_everything(tmp_path):
    workspace = with_table(tmp_path)
    settings = workspace.settings_file.read_text().replace("0 3 * * *", "* * * * *")
    workspace.settings_file.write_text(settings.replace("watch_seconds = 60", "watch_seconds = 0"))
    ports = free_port(), free_port()
    command = [COMMAND, "serve", "--port", str(ports[0]), "--dagster-port", str(ports[1])]
    with subprocess.Popen(command, env=environment(workspace)) as serving:
        try:
            deadline = time.monotonic() + 400
            while (
                current_release(workspace) is None and serving.poll() is None and time.monotonic() < deadline
            ):
                time.sleep(0.5)
            assert list(current_release(workspace).studies) == ["ours"]
            with httpx.Client(trust_env=False, timeout=60) as client:
                assert client.get(f"http://127.0.0.1:{ports[0]}").is_success
                query = {"query": "{runsOrError {... on Runs {results {jobName tags {key value}}}}}"}
                runs = client.post(f"http://127.0.0.1:{ports[1]}/graphql", json=query).json()
            assert "scheduled_refresh" in json.dumps(runs) and "build_release" in json.dumps(runs)
            assert "Stop it first" in one_error(oncohort(workspace, "remove", "ours", "--purge"))
            assert len(processes_in(workspace)) >= 4
        finally:
            os.kill(serving.pid, signal.SIGINT)
    assert serving.returncode == 0
    time.sleep(0.5)
    assert processes_in(workspace) == []


def test_the_sensor_fires_once_a_changed_file_has_settled(tmp_path):
    workspace = with_table(tmp_path)
    (sensor,) = automation(workspace, Schedule()).sensors
    with dg.build_sensor_context() as context:

        def fires(n_ticks):
            return [isinstance(sensor(context), dg.RunRequest) for _ in range(n_ticks)]

        assert fires(3) == [False, True, False]
        (tmp_path / "ours.csv").write_text("Patient,Age\na,60\nb,70\n")
        with writing_to(workspace):
            assert fires(2) == [False, False]
        assert fires(3) == [False, True, False]
