import duckdb

from oncohort.orchestration.contracts.tables import published_docs
from oncohort.orchestration.contracts.vocabulary import seed
from oncohort.orchestration.curation.build import Build
from oncohort.orchestration.curation.dbt import Dbt


def test_dbt_unit_tests_pass(demo_copy):
    dbt = Dbt(demo_copy)
    # Opening the build points its views at the copy's own landings.
    Build(demo_copy, [], {}).close()
    results = dbt.invoke("test", "--select", "test_type:unit").results
    assert {result.status for result in results} == {"pass"}, [result.message for result in results]


def test_every_table_and_column_is_documented(demo_workspace):
    query = """
        select table_name, list(column_name order by ordinal_position) from information_schema.columns
        where table_schema = 'main' group by all
    """
    with duckdb.connect(demo_workspace.build_file, read_only=True) as connection:
        built = dict(connection.execute(query).fetchall())
    assert built == {
        mart["name"]: [column["name"] for column in mart["columns"]] for mart in published_docs()
    }


def test_no_gene_is_renamed_twice():
    renames = {row["old_symbol"]: row["gene"] for row in seed("gene_renames")}
    assert renames.keys().isdisjoint(renames.values())
