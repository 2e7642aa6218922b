"""Whatever befalls a refresh, the last release still answers and the next refresh recovers."""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import duckdb
import pytest

from oncohort.analytics import connect
from oncohort.analytics.storage.releases import current_release, kept_releases
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.releases import copying
from oncohort.orchestration.releases.publish import publish
from oncohort.orchestration.settings.file import save_entry, save_study
from tests.support.cli import COMMAND, environment, oncohort, one_error, succeed

CALLS = "Tumor_Sample_Barcode\tHugo_Symbol\tVariant_Classification\np1\tTP53\tMissense_Mutation\n"
ENTRY = {"source": "table", "path": "ours.csv", "maf": "ours.maf", "panel": "exome"}


def write_table(workspace, n_patients):
    rows = "".join(f"p{n},{40 + n % 40},melanoma,{n % 3 == 0}\n" for n in range(n_patients))
    (workspace.root / "ours.csv").write_text("Patient,Age,Cancer type,Responder\n" + rows)


def n_patients(workspace):
    with connect(workspace.root) as connection:
        return connection.sql("select count(*) from patients").fetchall()[0][0]


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("faults"))
    succeed(workspace, "init")
    write_table(workspace, 40)
    (workspace.root / "ours.maf").write_text(CALLS)
    save_study(workspace, "ours", ENTRY | {"immunotherapy": True})
    model = {"kind": "naive_bayes", "cancer_type": "melanoma", "outcome": "objective_response"}
    save_entry(workspace, "models", "ours", model | {"features": ["age_under_65"]})
    succeed(workspace, "refresh")
    return workspace


@pytest.fixture
def workspace(published, tmp_path):
    shutil.copytree(published.root, tmp_path / "copy", symlinks=True)
    return Workspace(tmp_path / "copy")


def start_refresh(workspace, **options):
    return subprocess.Popen(
        [COMMAND, "refresh"], env=environment(workspace), stderr=subprocess.PIPE, **options
    )


def test_killed_at_each_stage_then_out_of_disk_then_twice_at_once_with_readers_holding_on(workspace):
    write_table(workspace, 50)
    log = workspace.scratch / "dbt" / "dbt.log"
    log.unlink()
    stages = {
        "landing": lambda: (workspace.landing / "ours" / "draft").exists(),
        "dbt": lambda: log.exists() and b"OK created" in log.read_bytes(),
        "training": lambda: len(list((workspace.models / "ours").iterdir())) > 1,
        "publishing": lambda: (workspace.scratch / "release" / "warehouse.duckdb").exists(),
    }
    for stage, has_begun in stages.items():
        with start_refresh(workspace) as refresh:
            while not has_begun():
                assert refresh.poll() is None, f"it ended before {stage}: {refresh.stderr.read()}"
                time.sleep(0.001)
            refresh.kill()
        assert n_patients(workspace) == 40, stage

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


def republish(workspace, *statements):
    with duckdb.connect(workspace.build_file) as build:
        for statement in statements:
            build.execute(statement)
    return publish(workspace, current_release(workspace).models, keep=2)


def test_twenty_readers_see_no_error_and_no_mixed_release_through_ten_publications(workspace):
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


def test_big_tables_that_are_carried_over_equal_the_build(workspace, monkeypatch):
    monkeypatch.setattr(copying, "WORTH_CARRYING_BYTES", 0)
    calls = "intermediate.int_mutations"
    another = f"insert into {calls} select * replace ('new' as study_id) from {calls}"
    for change, expected in [
        (another, [("new", "TP53"), ("ours", "TP53")]),
        (f"update {calls} set gene = 'KRAS' where study_id = 'ours'", [("new", "TP53"), ("ours", "KRAS")]),
    ]:
        republish(workspace, change)
        with connect(workspace.root) as connection:
            assert connection.sql("select study_id, gene from mutations order by all").fetchall() == expected
    assert "ours changed: 1 call changed" in succeed(workspace, "status").stdout


@pytest.mark.parametrize("stamped", ["oncohort.toml", "current/release.json"])
def test_a_workspace_of_a_newer_format_is_refused_untouched(workspace, stamped):
    file = workspace.root / stamped
    file.chmod(0o644)
    file.write_text(
        file.read_text()
        .replace("format_version = 1", "format_version = 9")
        .replace('_version": 1', '_version": 9')
    )
    shutil.rmtree(workspace.scratch)

    def state():
        return {path: path.stat().st_mtime_ns for path in workspace.root.rglob("*")}

    before = state()
    for command in (["refresh"], ["add", "hgnc"], ["remove", "ours", "--purge"], ["status"]):
        assert "Upgrade oncohort" in one_error(oncohort(workspace, *command))
    assert state() == before


def refresh_on_a_cluster_that_loses_a_worker(workspace):
    from distributed import LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster, cluster.get_client() as client:
        settings = workspace.settings_file.read_text().replace("# dask_scheduler =", "dask_scheduler =")
        workspace.settings_file.write_text(
            settings.replace("tcp://scheduler:8786", cluster.scheduler_address)
        )
        pids = client.run(os.getpid)
        with start_refresh(workspace) as refresh:
            while not (busy := [worker for worker, tasks in client.processing().items() if tasks]):
                assert refresh.poll() is None, refresh.stderr.read()
                time.sleep(0.02)
            os.kill(pids[busy[0]], signal.SIGKILL)
            errors = refresh.stderr.read()
        assert refresh.returncode == 0, errors
        assert cluster.scheduler.n_tasks > 2


def test_a_cluster_makes_a_damaged_model_and_landing_again_as_they_were_made_locally(workspace):
    before = succeed(workspace, "predict", "ours", "age=50", "--format", "json").stdout
    release = current_release(workspace)
    for file in [
        *workspace.models.glob("ours/*/model.json"),
        *workspace.landing.glob("ours/*/clinical.parquet"),
    ]:
        file.write_bytes(file.read_bytes()[:50])
    assert "refresh" in one_error(oncohort(workspace, "predict", "ours", "age=50"))
    query = "select patient_id, probability from predictions order by all"
    with connect(workspace.root) as held:
        refresh_on_a_cluster_that_loses_a_worker(workspace)
        local = held.sql(query).fetchall()
    assert current_release(workspace) != release and len(local) == 40
    with connect(workspace.root) as clustered:
        assert clustered.sql(query).fetchall() == local
    after = succeed(workspace, "predict", "ours", "age=50", "--format", "json").stdout
    assert json.loads(after)[0]["probability"] == json.loads(before)[0]["probability"]
