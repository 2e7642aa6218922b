import re
from pathlib import Path

import pytest

from oncohort.analytics import OncohortError, connect
from oncohort.analytics.cohorts import Cohort, Gene
from oncohort.analytics.querying import catalog
from oncohort.analytics.querying.guarded import run_guarded
from oncohort.analytics.storage.releases import current_release
from tests.dashboards.workspaces import altered
from tests.support.server import Server

DOCS = Path(__file__).resolve().parents[2] / "docs"


def ask(workspace, query, **options):
    return run_guarded(workspace, current_release(workspace), query, Cohort([Gene("KRAS")]), **options)


def test_cohorts_and_odd_columns(demo_workspace):
    answer = ask(
        demo_workspace,
        "select count(*) as n, (select count(distinct cohort) from cohort_members) as n, "
        "[1], 1.5, 2::hugeint << 80 from current_cohort",
    )
    with connect(demo_workspace.root) as connection:
        assert answer.rows == [[Cohort([Gene("KRAS")]).count(connection), 4, "[1]", 1.5, 2**81]]
    assert list(answer.table().columns[:2]) == ["n", "n_1"]


def test_it_cannot_write_read_files_or_reach_a_server(demo_workspace, tmp_path):
    workspace = altered(demo_workspace, tmp_path, "select 1")
    file = current_release(workspace).warehouse_file
    (tmp_path / "private.csv").write_text("a\n1\n")
    before = {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}
    with Server() as server:
        for query, message in {
            "delete from patients": "read-only",
            f"from '{tmp_path}/private.csv'": "cannot read or write files",
            f"copy patients to '{file}.wal' (format csv)": "cannot read or write files",
            f"from read_csv('{server.url}/a.csv')": "cannot read or write files",
            "set enable_external_access = true": "locked",
        }.items():
            with pytest.raises(OncohortError, match=message):
                ask(workspace, query)
        assert server.statuses("/a.csv") == []
    assert {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")} == before


def test_a_runaway_query_is_stopped(demo_workspace):
    with pytest.raises(OncohortError, match="stopped after 1 second"):
        ask(demo_workspace, "select sum(hash(i)) from range(1e15::bigint) as numbers (i)", seconds=1)
    with pytest.raises(OncohortError, match="memory"):
        ask(demo_workspace, "select repeat('x', 4000000000 + i) from range(2) as numbers (i)")
    answer = ask(demo_workspace, "from range(1e15::bigint)")
    assert answer.is_cut and len(answer.rows) == 100_000


def test_every_table_and_column_has_a_comment(demo_workspace):
    with connect(demo_workspace.root) as connection:
        tables = catalog.tables(connection)
    assert {"cohort_members", "gene_status", "predictions"} <= set(tables)
    assert all(table.comment and all(column[2] for column in table.columns) for table in tables.values())


def test_the_cookbook_holds_the_examples():
    queries = re.findall(r"```sql\n(.*?)\n```", (DOCS / "cookbook.md").read_text(), flags=re.DOTALL)
    assert set(catalog.examples().values()) <= set(queries)
