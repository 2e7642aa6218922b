"""The private database in which a release is prepared. It holds each table's data version beside it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import duckdb

from oncohort.analytics.storage.releases import DataVersion
from oncohort.analytics.storage.warehouse import sql_name
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.curation.inputs import Rows, create_sources
from oncohort.orchestration.runtime.compute import writer_config
from oncohort.orchestration.runtime.files import remove_tree

_CREATE_VERSIONS = """
    create schema if not exists assets;
    create table if not exists assets.data_versions (asset varchar primary key, version varchar)
"""


class Build:
    """Opening it points dbt's sources at these landings and settings."""

    def __init__(self, workspace: Workspace, landings: list[Path], settings_rows: Mapping[str, Rows]) -> None:
        self._file = workspace.build_file
        self._database: duckdb.DuckDBPyConnection | None = None
        try:
            stored = self.connect().execute("from assets.data_versions").fetchall()
        except duckdb.Error:
            # It is new, damaged, or from an oncohort that kept no data versions.
            self.close()
            remove_tree(self._file.parent)
            self._file.parent.mkdir(parents=True)
            stored = []
        #: By asset, what its output was made from.
        self.versions = {asset: DataVersion.model_validate_json(version) for asset, version in stored}
        with self.connect() as connection:
            connection.execute(_CREATE_VERSIONS)
            create_sources(connection, landings, settings_rows)

    def connect(self) -> duckdb.DuckDBPyConnection:
        self._database = self._database or duckdb.connect(self._file, config=writer_config())
        return self._database.cursor()

    def close(self) -> None:
        """Let dbt have the file. `connect` opens it again."""
        if self._database:
            self._database.close()
        self._database = None

    @contextmanager
    def reading(self, tables: Iterable[str]) -> Iterator[duckdb.DuckDBPyConnection]:
        """A connection that sees only these tables, so that a model reads nothing undeclared."""
        with self.connect() as connection:
            query = "select table_name, table_schema from information_schema.tables where table_schema in ?"
            schemas = dict(connection.execute(query, [["staging", "intermediate", "main"]]).fetchall())
            connection.execute("attach or replace ':memory:' as declared; use declared")
            for table in tables:
                name = sql_name(table)
                connection.execute(f"create temp view {name} as from warehouse.{schemas[table]}.{name}")
            yield connection

    def record(self, versions: Mapping[str, DataVersion]) -> None:
        if not versions:
            return
        with self.connect() as connection:
            connection.execute(
                "insert or replace into assets.data_versions select unnest(?), unnest(?)",
                [list(versions), [version.model_dump_json() for version in versions.values()]],
            )
        self.versions |= versions
