"""`oncohort report`."""

from pathlib import Path
from typing import Annotated

import typer

from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.cli.output_file import OutputFile


def report(
    cohort: Annotated[str, typer.Argument(help="A saved cohort's name.")],
    output: Annotated[Path, typer.Option(help="The HTML file to write.")],
    release: Annotated[str | None, typer.Option(help="Report on an earlier release; see `status`.")] = None,
) -> None:
    """Write a cohort's report as one HTML file, with its methods and release."""
    from oncohort.analytics.cohorts import load_cohort
    from oncohort.analytics.storage.releases import find_release
    from oncohort.analytics.storage.warehouse import open_read_only

    workspace, file = Workspace.locate(), OutputFile(output, make_folder=True)
    published, saved = find_release(workspace, release), load_cohort(cohort, workspace)
    from oncohort.analytics.reports.cohort import cohort_report

    with open_read_only(published.warehouse_file) as connection:
        file.write_text(cohort_report(connection, saved, published))
