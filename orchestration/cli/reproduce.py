"""`oncohort reproduce`."""

from pathlib import Path
from typing import Annotated

import typer

from oncohort.orchestration.cli.output_file import OutputFile


def reproduce(output: Annotated[Path, typer.Option(help="The HTML file to write.")]) -> None:
    """Write the papers' tables and figures from the warehouse, with the published numbers beside ours."""
    from oncohort.analytics.cohorts.connection import connect
    from oncohort.orchestration.runtime.console import say

    file = OutputFile(output)
    with connect() as connection:
        from oncohort.analytics.reports.reproduce import reproduction

        say("Working through the papers. This can take a few minutes.")
        file.write_text(reproduction(connection).html())
