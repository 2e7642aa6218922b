"""Commands that run the pipeline or tell how it went: demo, refresh and status."""

import os
from typing import Annotated

import typer

from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.cli import servers

#: The exit status that shells give to Ctrl-C.
_INTERRUPTED = 130


def demo(
    no_dashboard: Annotated[bool, typer.Option("--no-dashboard", help="Stop after the refresh.")] = False,
) -> None:
    """Run simulated studies through the whole pipeline, and open the dashboard. Needs no network."""
    from oncohort.orchestration.demo.workspace import set_up_demo

    set_up_demo(Workspace.locate())
    refresh()
    if not no_dashboard:
        servers.dashboard()


def refresh() -> None:
    """Load what has changed, curate it, train the models, and publish a release."""
    from oncohort.orchestration.automation.refresh import refresh as run
    from oncohort.orchestration.cli.reports import print_refresh
    from oncohort.orchestration.runtime.console import complain

    try:
        refreshed = run(Workspace.locate())
    except KeyboardInterrupt:
        complain("The refresh was stopped. The last release stays, and the next refresh goes on from here.")
        # dbt's threads may still be inside DuckDB, which would abort an ordinary exit.
        os._exit(_INTERRUPTED)
    print_refresh(refreshed)
    if refreshed.failures:
        raise typer.Exit(1)


def status(
    check: Annotated[bool, typer.Option("--check", help="Exit with 1 if the release is behind.")] = False,
) -> None:
    """Show the current release, whether it is behind and why, each study's freshness, and the models."""
    from oncohort.orchestration.cli.status import print_status

    if not print_status(Workspace.locate()) and check:
        raise typer.Exit(1)
