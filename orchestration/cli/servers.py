"""Commands that keep running."""

import os
import sys
from typing import Annotated

import typer

from oncohort.analytics.storage.workspace import Workspace

Host = Annotated[str, typer.Option(help="The address to listen on.")]
Port = Annotated[int, typer.Option(min=1, max=65535, help="The dashboard's port.")]


def dashboard(
    host: Host = "127.0.0.1",
    port: Port = 8501,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Show studies, survival curves and models in a browser."""
    command = dashboard_command(host, port, no_browser)
    os.execv(command[0], command)


def serve(
    host: Annotated[str, typer.Option(help="The address that the dashboard listens on.")] = "127.0.0.1",
    port: Port = 8501,
    dagster_port: Annotated[int, typer.Option(min=1, max=65535, help="The port of Dagster's UI.")] = 3000,
) -> None:
    """Refresh on the schedule and when files change, and show Dagster's UI and the dashboard."""
    from oncohort.orchestration.automation import serving

    serving.serve(Workspace.locate(), dashboard_command(host, port, no_browser=True), dagster_port)


def dashboard_command(host: str, port: int, no_browser: bool) -> list[str]:
    options = ["--host", host, "--port", str(port), *(["--no-browser"] if no_browser else [])]
    return [sys.executable, "-m", "oncohort.dashboards.launch", *options]
