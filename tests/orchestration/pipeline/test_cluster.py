"""A Dask cluster gives the same warehouse as one machine, even if it loses a worker."""

import os
import shutil
import signal
import subprocess
import time

import pytest
from distributed import LocalCluster

from oncohort.analytics import connect
from oncohort.analytics.storage.releases import current_release
from oncohort.orchestration.contracts.tables import column_names, published_docs
from tests.support.cli import COMMAND, environment, oncohort, one_error, succeed
from tests.support.small import edit

pytestmark = pytest.mark.faults


def refresh_on_a_cluster_that_loses_a_worker(workspace):
    """Gives the names of the functions that the workers ran."""
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster, cluster.get_client() as client:
        address = f'dask_scheduler = "{cluster.scheduler_address}"'
        edit(workspace.settings_file, '# dask_scheduler = "tcp://scheduler:8786"', address)
        pids = client.run(os.getpid)
        with subprocess.Popen(
            [COMMAND, "refresh"], env=environment(workspace), stderr=subprocess.PIPE
        ) as refresh:
            while not (busy := [worker for worker, tasks in client.processing().items() if tasks]):
                assert refresh.poll() is None, refresh.stderr.read()
                time.sleep(0.02)
            os.kill(pids[busy[0]], signal.SIGKILL)
            try:
                errors = refresh.communicate(timeout=900)[1]
            finally:
                refresh.kill()
        assert refresh.returncode == 0, errors
        return " ".join(cluster.scheduler.task_prefixes)


def digests(workspace):
    with connect(workspace.root) as connection:
        return {
            table["name"]: connection.sql(
                f"select count(*), sum(hash({', '.join(columns)})) from {table['name']}"
            ).fetchall()
            for table in published_docs()
            for columns in [
                [f'"{name}"' for name in column_names(table) if name not in {"trained_at", "libraries"}]
            ]
        }


def test_the_demo_is_the_same_on_a_cluster(demo_workspace, demo_copy):
    """Seven studies, tumors, folds and bootstraps, all from nothing."""
    for folder in (demo_copy.landing, demo_copy.models, demo_copy.releases, demo_copy.scratch):
        shutil.rmtree(folder)
    tasks = refresh_on_a_cluster_that_loses_a_worker(demo_copy)
    assert len(current_release(demo_copy).studies) >= 6
    assert all(name in tasks for name in ["_land_1", "_land_into", "_fit_into", "_score"]), tasks
    assert digests(demo_copy) == digests(demo_workspace)


def test_a_damaged_model_and_landing_are_made_again_as_they_were(small_copy):
    predict = ["predict", "ours", "age=50", "--format", "csv"]
    before = succeed(small_copy, *predict).stdout.split()[1].split(",")[0]
    for file in [
        *small_copy.models.glob("ours/*/model.json"),
        *small_copy.landing.glob("ours/*/clinical.parquet"),
    ]:
        file.write_bytes(file.read_bytes()[:50])
    assert "refresh" in one_error(oncohort(small_copy, *predict))
    succeed(small_copy, "refresh")
    assert succeed(small_copy, *predict).stdout.split()[1].split(",")[0] == before
    assert current_release(small_copy).models["ours"]["versions"] == [2]
