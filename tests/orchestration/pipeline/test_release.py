import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from oncohort.analytics import connect
from oncohort.analytics.storage.releases import current_release
from tests.support.cli import rows, succeed

OLD_DUCKDB = Path(sys.prefix) / "duckdb1"


def test_a_release_is_read_only_and_behind_a_relative_link(demo_workspace):
    release = current_release(demo_workspace)
    assert stat.S_IMODE(release.warehouse_file.stat().st_mode) == 0o444
    assert demo_workspace.current.readlink() == Path("releases") / release.release_id


def test_a_release_has_only_commented_marts(demo_workspace):
    with connect(demo_workspace.root) as connection:
        columns = connection.sql("from duckdb_columns() where database_name = 'warehouse'").df()
        tables = connection.sql("from duckdb_tables() where database_name = 'warehouse'").df()
    assert set(columns["schema_name"]) == {"main"}
    assert columns["comment"].notna().all() and tables["comment"].notna().all()


def test_a_copy_of_the_file_opens_in_duckdb_1(demo_workspace, tmp_path):
    if not OLD_DUCKDB.exists():
        pytest.skip("needs the DuckDB 1.x that `make setup` installs")
    copy = tmp_path / "renamed.duckdb"
    copy.write_bytes(current_release(demo_workspace).warehouse_file.read_bytes())
    query = "select count(*) as n from gene_status where gene = 'TP53' and status = 'mutated'"
    script = f"""
import duckdb
connection = duckdb.connect({str(copy)!r}, read_only=True)
for (table,) in connection.sql("show tables").fetchall():
    connection.sql(f"from {{table}} limit 1").fetchall()
print(duckdb.__version__[0], connection.sql({query!r}).fetchone()[0])
"""
    environment = os.environ | {"PYTHONPATH": str(OLD_DUCKDB)}
    output = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    assert output.split() == ["1", str(rows(demo_workspace, "sql", query)[0]["n"])]


def test_the_demo_is_labelled_and_has_held_out_predictions(demo_workspace):
    assert rows(demo_workspace, "sql", "select bool_and(is_simulated) as ok from studies") == [{"ok": True}]
    query = "select bool_and(is_held_out) as ok from predictions where observed is not null"
    assert rows(demo_workspace, "sql", query) == [{"ok": True}]
    assert "simulated patients" in succeed(demo_workspace, "status").stdout


def test_with_no_patients_the_models_are_skipped_with_a_reason(empty_workspace):
    statuses = rows(empty_workspace, "sql", "from model_status")
    assert statuses and not any(row["is_trained"] for row in statuses)
    for row in statuses:
        assert ("add tumors" if row["family"] == "somatic" else "found 0") in row["detail"]
