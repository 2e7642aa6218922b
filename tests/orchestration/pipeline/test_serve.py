"""The schedule and the sensor, and the real daemon, UI and dashboard."""

import json
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import dagster as dg
import httpx
import psutil
import pytest
from dagster._utils.schedules import cron_string_iterator

from oncohort.analytics.storage.freshness import UnfinishedRefresh
from oncohort.analytics.storage.releases import current_release
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.automation.triggers import MOST_TRIES, triggers
from oncohort.orchestration.runtime.files import timestamp
from oncohort.orchestration.runtime.lock import writing_to
from oncohort.orchestration.settings.file import create_settings, save_study
from oncohort.orchestration.settings.schedule import Schedule
from tests.support.cli import COMMAND, environment, oncohort, one_error
from tests.support.small import edit, write_table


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


def wait_for(condition, serving):
    deadline = time.monotonic() + 400
    while not condition():
        assert serving.poll() is None and time.monotonic() < deadline
        time.sleep(0.3)


@contextmanager
def served(workspace, **options):
    """The process, and the addresses of its dashboard and of Dagster's UI."""
    ports = free_port(), free_port()
    command = [COMMAND, "serve", "--port", str(ports[0]), "--dagster-port", str(ports[1])]
    with subprocess.Popen(command, env=environment(workspace), **options) as serving:
        try:
            yield serving, *(f"http://127.0.0.1:{port}" for port in ports)
        finally:
            serving.send_signal(signal.SIGINT)


def ask_dagster(address, query):
    with suppress(httpx.TransportError), httpx.Client(trust_env=False, timeout=60) as client:
        return client.post(f"{address}/graphql", json={"query": query}).text
    return ""


@pytest.mark.faults
def test_the_schedule_runs_the_graph_and_ctrl_c_stops_everything(small_copy):
    edit(small_copy.settings_file, "0 3 * * *", "* * * * *")
    edit(small_copy.settings_file, "watch_seconds = 60", "watch_seconds = 0")
    write_table(small_copy, 50)
    with served(small_copy) as (serving, dashboard, dagster):
        wait_for(lambda: current_release(small_copy).studies["ours"]["n_patients"] == 50, serving)
        assert httpx.get(dashboard, trust_env=False, timeout=60).is_success
        runs = ask_dagster(
            dagster, "{runsOrError {... on Runs {results {tags {value} assets {key {path}}}}}}"
        )
        scheduled = json.loads(runs)["data"]["runsOrError"]["results"][0]
        assert "scheduled_refresh" in json.dumps(scheduled) and '["models", "ours"]' in json.dumps(scheduled)
        assert "Stop it first" in one_error(oncohort(small_copy, "remove", "ours", "--purge"))
        assert len(processes_in(small_copy)) >= 4
    assert serving.returncode == 0
    time.sleep(0.5)
    assert processes_in(small_copy) == []
    assert not list(small_copy.scratch.rglob(".telemetry")) and not list(
        small_copy.scratch.rglob("event.log")
    )


@pytest.mark.faults
def test_serve_reports_failures_follows_the_settings_and_leaves_nothing_when_killed(small_copy, tmp_path):
    edit(small_copy.settings_file, "0 3 * * *", "0 3 * * 5L")
    edit(small_copy.settings_file, "watch_seconds = 60", "watch_seconds = 2")
    said = tmp_path / "stderr"
    with said.open("w") as stderr, served(small_copy, stderr=stderr) as (serving, _, dagster):
        wait_for(lambda: "Dagster's UI" in said.read_text(), serving)
        (small_copy.root / "third.csv").write_text("no table")
        save_study(small_copy, "third", {"source": "table", "path": "third.csv"})
        wait_for(lambda: "The release is behind. third:" in said.read_text(), serving)
        wait_for(lambda: '"third"' in ask_dagster(dagster, "{assetNodes {assetKey {path}}}"), serving)
        serving.kill()
    time.sleep(2)
    assert processes_in(small_copy) == []


def test_the_sensor_fires_once_a_changed_file_has_settled(tmp_path):
    workspace = with_table(tmp_path)
    (sensor,) = triggers(workspace, Schedule()).sensors
    with dg.build_sensor_context() as context:

        def fires(n_ticks):
            return [isinstance(sensor(context), dg.RunRequest) for _ in range(n_ticks)]

        assert fires(3) == [False, True, False]
        (tmp_path / "ours.csv").write_text("Patient,Age\na,60\nb,70\n")
        with writing_to(workspace):
            assert fires(2) == [False, False]
        assert fires(3) == [False, True, False]
        workspace.analyses.mkdir()
        (workspace.analyses / "new.json").touch()
        assert fires(3) == [False, True, False]


@pytest.mark.parametrize(
    ("started_at", "n_tries", "is_retried"),
    [
        ("2020-01-01T00:00:00+00:00", 1, True),
        ("2020-01-01T00:00:00+00:00", MOST_TRIES, False),
        (None, 3, False),
    ],
)
def test_the_sensor_retries_a_failed_refresh_a_few_times_with_pauses(
    tmp_path, started_at, n_tries, is_retried
):
    workspace = with_table(tmp_path)
    killed = UnfinishedRefresh(started_at=started_at or timestamp(), n_tries=n_tries)
    UnfinishedRefresh.file_in(workspace).write_text(killed.to_json())
    (sensor,) = triggers(workspace, Schedule()).sensors
    with dg.build_sensor_context() as context:
        assert isinstance(sensor(context), dg.RunRequest) == is_retried


@pytest.mark.parametrize("day", ["*", "13", "31", "L", "LW", "1,L", "*/2"])
@pytest.mark.parametrize("weekday", ["*", "5L", "5l", "7", "fri#2", "1,5#2", "1,5L", "mon-fri"])
def test_a_schedule_is_refused_or_dagster_runs_it(tmp_path, day, weekday):
    cron = f"0 3 {day} 2 {weekday}"
    try:
        schedule = Schedule(cron=cron)
    except ValueError as error:
        assert "is not a cron schedule" in str(error) and (day, weekday) != ("*", "5L")
        return
    (scheduled,) = triggers(Workspace(tmp_path), schedule).schedules
    first = next(cron_string_iterator(time.time(), scheduled.cron_schedule, "UTC"))
    assert (first.month, first.hour) == (2, 3)
