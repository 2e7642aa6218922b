"""`oncohort sql`."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.cli.output import FormatOption, OutputOption, Row, write_rows
from oncohort.orchestration.cli.output_file import OutputFile


def sql(
    query: Annotated[str, typer.Argument(help='In DuckDB\'s SQL. Try "show tables".')],
    format: FormatOption = None,
    output: OutputOption = None,
    release: Annotated[str | None, typer.Option(help="Query an earlier release; see `status`.")] = None,
) -> None:
    """Query the warehouse, read-only."""
    import duckdb

    from oncohort.analytics.cohorts.connection import show_saved_cohorts
    from oncohort.analytics.storage.releases import find_release
    from oncohort.analytics.storage.warehouse import open_read_only

    def rows() -> Iterator[Row]:
        yield from chain.from_iterable(iter(lambda: connection.fetchmany(2048), []))
        # Only now is it known which files the query opened. The draft has not yet replaced the output.
        if file and file.exists:
            opened = connection.execute(
                "select distinct path from duckdb_logs_parsed('FileSystem')"
            ).fetchall()
            file.refuse((Path(path) for (path,) in opened), "read by the query")

    workspace, file = Workspace.locate(), OutputFile(output) if output else None
    with open_read_only(find_release(workspace, release).warehouse_file) as connection:
        # Reading the saved cohorts takes time that other queries need not spend.
        if release is None and "cohort_members" in query.lower():
            for problem in show_saved_cohorts(connection, workspace):
                typer.echo(f"Warning: {problem}", err=True)
        try:
            if not connection.extract_statements(query):
                raise OncohortError("The query is empty.")
            if file and file.exists:
                connection.execute("call enable_logging('FileSystem')")
            connection.execute(query)
            write_rows([column[0] for column in connection.description], rows(), format, file)
        except duckdb.Error as error:
            raise OncohortError(str(error)) from None
