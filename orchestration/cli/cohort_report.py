"""`oncohort report`."""

from pathlib import Path
from typing import Annotated

import typer

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.workspace import Workspace


def report(
    cohort: Annotated[str, typer.Argument(help="A saved cohort's name.")],
    output: Annotated[Path, typer.Option(help="The HTML file to write.")],
    release: Annotated[str | None, typer.Option(help="Report on an earlier release; see `status`.")] = None,
) -> None:
    """Write a cohort's report as one HTML file, with its methods and release."""
    from oncohort.analytics.cohorts import load_cohort
    from oncohort.analytics.storage.releases import find_release
    from oncohort.analytics.storage.warehouse import open_read_only
    from oncohort.orchestration.runtime import files
    from oncohort.orchestration.runtime.console import say

    workspace = Workspace.locate()
    published, saved = find_release(workspace, release), load_cohort(cohort, workspace)
    if output.is_dir():
        raise OncohortError(f"{output} is a folder. Give --output a file's name, such as report.html.")
    from oncohort.analytics.reports.cohort import cohort_report

    with open_read_only(published.warehouse_file) as connection:
        files.write_text(output, cohort_report(connection, saved, published))
    say(f"Wrote {output}")
