"""The list of commands, the options that they share, and how errors are shown."""

import atexit
import gc
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.workspace import WORKSPACE_VARIABLE
from oncohort.orchestration.cli import (
    classify,
    diff,
    documents,
    export,
    pipeline,
    predict,
    servers,
    sql,
    studies,
)
from oncohort.orchestration.cli.models import models
from oncohort.orchestration.registry import SOURCES
from oncohort.orchestration.runtime.offline import OFFLINE_VARIABLE

app = typer.Typer(
    no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)
add = typer.Typer(
    help="Add a study or a reference. `oncohort refresh` then loads it.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
for source in SOURCES.values():
    add.command()(source.load("command"))

app.command()(pipeline.demo)
app.command()(studies.init)
app.add_typer(add, name="add")
app.command()(studies.remove)
app.command()(pipeline.refresh)
app.command()(pipeline.status)
app.command()(diff.diff)
# A query can begin with a `--` comment.
app.command(context_settings={"ignore_unknown_options": True})(sql.sql)
app.command()(predict.predict)
app.command()(classify.classify)
app.add_typer(models, name="models")
app.command()(documents.reproduce)
app.command()(documents.report)
app.command()(export.export)
app.command()(servers.dashboard)
app.command()(servers.serve)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"oncohort {version('oncohort')}")
        raise typer.Exit


@app.callback()
def oncohort(
    workspace: Annotated[
        Path | None, typer.Option(help=f"The workspace. By default {WORKSPACE_VARIABLE}, else this folder.")
    ] = None,
    offline: Annotated[bool, typer.Option("--offline", help="Use no network.")] = False,
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version)
    ] = False,
) -> None:
    """A cancer cohort warehouse, with models and a dashboard. Try `oncohort demo` in an empty folder."""
    # In the environment, so that they also reach the programs that a command starts.
    if workspace is not None:
        os.environ[WORKSPACE_VARIABLE] = str(workspace.expanduser().resolve())
    if offline:
        os.environ[OFFLINE_VARIABLE] = "1"


def main() -> None:
    # Dagster and dbt load millions of lasting objects, and searching them for garbage takes seconds.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # Python frees dbt's locks after `demo` or a stopped refresh, and need not warn of it.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
    try:
        app(_shared_options_first(sys.argv[1:]), prog_name="oncohort")
    except (OncohortError, OSError) as error:
        from oncohort.orchestration.runtime.console import complain

        complain(str(error))
        sys.exit(1)


def _shared_options_first(arguments: list[str]) -> list[str]:
    """Let `--workspace` and `--offline` stand after the command too."""
    shared, rest, remaining = [], [], iter(arguments)
    for argument in remaining:
        if argument == "--workspace" and (folder := next(remaining, None)) is not None:
            shared += [argument, folder]
        elif argument == "--offline" or argument.startswith("--workspace="):
            shared.append(argument)
        else:
            rest.append(argument)
    return shared + rest
