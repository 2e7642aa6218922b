"""Commands that write a document: report and reproduce."""

from typing import Annotated

import typer

from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.cli.output_file import DocumentFile, DocumentOption


def report(
    cohort: Annotated[str, typer.Argument(help="A saved cohort's name.")],
    output: DocumentOption,
    release: Annotated[str | None, typer.Option(help="Report on an earlier release; see `status`.")] = None,
) -> None:
    """Write a cohort's report, with its saved analyses and methods, as HTML, Word, PDF or Excel."""
    from oncohort.analytics.cohorts import load_cohort
    from oncohort.analytics.storage.releases import find_release
    from oncohort.analytics.storage.warehouse import open_read_only
    from oncohort.orchestration.runtime.console import warn

    workspace, file = Workspace.locate(), DocumentFile(output, make_folder=True)
    published, saved = find_release(workspace, release), load_cohort(cohort, workspace)
    from oncohort.analytics.exploration.explorer import Exploration
    from oncohort.analytics.exploration.reporting import saved_sections
    from oncohort.analytics.reports.cohort import cohort_report

    with open_read_only(published.warehouse_file) as connection:
        sections, problems = saved_sections(workspace, saved, Exploration(connection, saved, workspace).run)
        for problem in problems:
            warn(problem)
        file.write_document(cohort_report(connection, saved, sections, warnings=problems))


def reproduce(output: DocumentOption) -> None:
    """Write the papers' tables and figures from the warehouse, with the published numbers beside ours."""
    from oncohort.analytics.cohorts.connection import connect
    from oncohort.orchestration.runtime.console import say

    file = DocumentFile(output)
    with connect() as connection:
        from oncohort.analytics.reports.reproduce import reproduction

        say("Working through the papers. This can take a few minutes.")
        file.write_document(reproduction(connection))
