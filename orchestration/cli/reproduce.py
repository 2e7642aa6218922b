"""`oncohort reproduce`."""

from pathlib import Path
from typing import Annotated

import typer

from oncohort.analytics.errors import OncohortError


def reproduce(output: Annotated[Path, typer.Option(help="The HTML file to write.")]) -> None:
    """Write the papers' tables and figures from the warehouse, with the published numbers beside ours."""
    # Checked first, since the work takes a while.
    if output.is_dir():
        raise OncohortError(f"{output} is a folder. Name a file, such as {output / 'papers.html'}.")
    if not output.parent.is_dir():
        raise OncohortError(f"{output} cannot be written: there is no folder {output.parent}.")

    from oncohort.analytics.cohorts.connection import connect
    from oncohort.orchestration.runtime.console import say
    from oncohort.orchestration.runtime.files import write_text

    with connect() as connection:
        from oncohort.analytics.reports.reproduce import reproduction

        say("Working through the papers. This can take a few minutes.")
        write_text(output, reproduction(connection).html())
    say(f"Wrote {output}.")
