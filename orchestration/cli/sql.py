"""`oncohort sql`."""

from itertools import chain
from typing import Annotated

import typer

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.cli.output import FormatOption, OutputOption, write_rows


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

    workspace = Workspace.locate()
    with open_read_only(find_release(workspace, release).warehouse_file) as connection:
        # Reading the saved cohorts takes time that other queries need not spend.
        if release is None and "cohort_members" in query.lower():
            for problem in show_saved_cohorts(connection, workspace):
                typer.echo(f"Warning: {problem}", err=True)
        try:
            if not connection.extract_statements(query):
                raise OncohortError("The query is empty.")
            connection.execute(query)
            batches = iter(lambda: connection.fetchmany(2048), [])
            columns = [column[0] for column in connection.description]
            write_rows(columns, chain.from_iterable(batches), format, output)
        except duckdb.Error as error:
            raise OncohortError(str(error)) from None
