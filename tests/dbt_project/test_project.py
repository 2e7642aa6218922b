import os
import subprocess

import duckdb

from oncohort.orchestration.contracts.tables import mart_docs
from oncohort.orchestration.contracts.vocabulary import seed
from oncohort.orchestration.curation.build import DBT_EXECUTABLE, dbt_environment


def test_dbt_unit_tests_pass(demo_copy):
    command = [DBT_EXECUTABLE, "test", "--select", "test_type:unit"]
    run = subprocess.run(command, env=os.environ | dbt_environment(demo_copy), capture_output=True, text=True)
    assert run.returncode == 0 and "PASS=0" not in run.stdout, run.stdout


def test_every_mart_and_column_is_documented(demo_workspace):
    query = """
        select table_name, list(column_name order by ordinal_position) from information_schema.columns
        where table_schema = 'main' group by all
    """
    with duckdb.connect(demo_workspace.build_file, read_only=True) as connection:
        built = dict(connection.execute(query).fetchall())
    assert built == {mart["name"]: [column["name"] for column in mart["columns"]] for mart in mart_docs()}


def test_no_gene_is_renamed_twice():
    renames = {row["old_symbol"]: row["gene"] for row in seed("gene_renames")}
    assert renames.keys().isdisjoint(renames.values())
