"""Whatever befalls a refresh, the last release still answers and the next refresh recovers."""

import resource
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import duckdb
import pytest

from oncohort.analytics import connect
from oncohort.analytics.storage.freshness import refresh_failures
from oncohort.analytics.storage.releases import current_release, kept_releases
from oncohort.orchestration.curation.inputs import create_sources
from oncohort.orchestration.releases.inputs import Inputs
from oncohort.orchestration.releases.publish import publish
from oncohort.orchestration.settings.file import load_settings
from tests.support.cli import COMMAND, environment, oncohort, succeed
from tests.support.small import assert_equals_a_build_from_nothing, edit, query, write_table

pytestmark = pytest.mark.faults


@pytest.fixture
def workspace(small_copy):
    return small_copy


def n_patients(workspace):
    return query(workspace, "select count(*) from patients where study_id = 'ours'")[0][0]


def start_refresh(workspace, **options):
    return subprocess.Popen(
        [COMMAND, "refresh"], env=environment(workspace), stderr=subprocess.PIPE, **options
    )


def test_killed_at_each_stage_then_out_of_disk_then_twice_at_once_with_readers_holding_on(workspace):
    write_table(workspace, 50)
    log = workspace.scratch / "dbt" / "dbt.log"
    log.unlink()
    assert not (workspace.models / "ours" / "draft").exists()
    stages = {
        "landing": lambda: (workspace.landing / "ours" / "draft").exists(),
        "dbt": lambda: log.exists() and b"OK created" in log.read_bytes(),
        "training": lambda: (workspace.models / "ours" / "draft").exists(),
        "publishing": lambda: (workspace.scratch / "release" / "warehouse.duckdb").exists(),
    }
    for stage, has_begun in stages.items():
        with start_refresh(workspace) as refresh:
            while not has_begun():
                assert refresh.poll() is None, f"it ended before {stage}: {refresh.stderr.read()}"
                time.sleep(0.001)
            refresh.kill()
        assert n_patients(workspace) == 40, stage
        assert "was stopped before it finished" in refresh_failures(workspace)[0], stage
    assert oncohort(workspace, "status", "--check").returncode == 1

    # A limit on file size fails writes as a full disk does, and needs no privileges.
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2_000_000, 2_000_000))

    with start_refresh(workspace, preexec_fn=limit_files, text=True) as refresh:
        errors = refresh.stderr.read()
    assert refresh.returncode == 1 and "Error:" in errors and "Traceback" not in errors, errors
    assert n_patients(workspace) == 40

    old = current_release(workspace).warehouse_file
    old.chmod(0o644)
    hold = "import duckdb, sys; held = duckdb.connect(sys.argv[1]); print(flush=True); input()"
    with subprocess.Popen(
        [sys.executable, "-c", hold, old], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as writer:
        writer.stdout.readline()
        with start_refresh(workspace) as one, start_refresh(workspace) as other:
            said = one.stderr.read() + other.stderr.read()
        writer.kill()
    assert (one.returncode, other.returncode) == (0, 0), said
    assert said.count(b"Published") == said.count(b"Nothing has changed") == said.count(b"Waiting") == 1
    assert n_patients(workspace) == 50
    assert current_release(workspace).models["ours"]["versions"] == [1, 2]
    assert_equals_a_build_from_nothing(workspace)


def test_an_edit_that_is_undone_after_a_stopped_build_leaves_nothing_behind(workspace):
    log = workspace.scratch / "dbt" / "dbt.log"
    log.unlink()
    write_table(workspace, 50)
    with start_refresh(workspace) as refresh:
        while not (
            log.exists() and b"OK created sql table model intermediate.int_field_values" in log.read_bytes()
        ):
            assert refresh.poll() is None, refresh.stderr.read()
            time.sleep(0.01)
        refresh.send_signal(signal.SIGTERM)
        said = refresh.stderr.read()
    assert refresh.returncode == 130 and b"was stopped" in said and b"Traceback" not in said, said
    write_table(workspace, 40)
    edit(workspace.root / "other.csv", "61", "71")
    succeed(workspace, "refresh")
    assert_equals_a_build_from_nothing(workspace)


def republish(workspace, *statements):
    release = current_release(workspace)
    inputs = Inputs(workspace, load_settings(workspace))
    with duckdb.connect(workspace.build_file) as build:
        create_sources(build, [landed.folder for landed in inputs.landings.values()], inputs.settings_rows)
        for statement in statements:
            build.execute(statement)
        publish(inputs, build, release.tables, release.models)


def test_twenty_readers_see_no_error_and_no_mixed_release_through_ten_publications(workspace):
    edit(workspace.settings_file, "keep_releases = 5", "keep_releases = 2")
    done = Event()

    def stamp(number):
        republish(workspace, f"update patients set ecog = {number}", f"update samples set purity = {number}")

    def read(delay):
        """One query at some moment of a publication, and one once it is over."""
        time.sleep(delay)
        with connect(workspace.root) as connection:
            first = connection.sql("select max(ecog) from patients").fetchall()[0][0]
            done.wait()
            return first, connection.sql("select max(purity) from samples").fetchall()[0][0]

    start, seen = time.monotonic(), set()
    stamp(0)
    delays = [(time.monotonic() - start) * reader / 15 for reader in range(20)]
    with ThreadPoolExecutor(20) as pool:
        for number in range(1, 11):
            done.clear()
            readings = pool.map(read, delays)
            try:
                stamp(number)
            finally:
                done.set()
            seen.update(readings)
    assert len(seen) > 5 and all(one == other for one, other in seen)
    assert len(kept_releases(workspace)) == 2
