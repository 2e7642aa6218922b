"""`oncohort add reference`."""

from pathlib import Path
from typing import Annotated

import typer

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.registry import REFERENCES
from oncohort.orchestration.sources.hgnc.command import hgnc


def reference(
    name: Annotated[str, typer.Argument(help=f"One of: {', '.join(REFERENCES)}.")],
    files: Annotated[
        list[Path] | None,
        typer.Option("--from", help="A file or folder to read, in place of a download. Can be repeated."),
    ] = None,
) -> None:
    """Hotspots, gene roles, pathways and other knowledge that applies to every study."""
    from oncohort.orchestration.runtime.console import say
    from oncohort.orchestration.settings.file import save_reference
    from oncohort.orchestration.settings.references import check_reference_name
    from oncohort.orchestration.sources.references.choosing import entry_for_download, entry_for_files

    name = name.lower().replace("-", "_")
    if name == "hgnc":
        hgnc(files[-1] if files else None)
        return
    try:
        check_reference_name(name)
    except ValueError as error:
        raise OncohortError(str(error)) from None
    workspace = Workspace.locate()
    entry = entry_for_files(workspace, name, files) if files else entry_for_download(workspace, name)
    save_reference(workspace, name, entry)
    say(f"Added the reference {name}. `oncohort refresh` applies it.")
