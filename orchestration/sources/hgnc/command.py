"""`oncohort add hgnc`."""

from pathlib import Path
from typing import Annotated

import typer

from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.sources.adding import paths


def hgnc(
    file: Annotated[
        Path | None, typer.Option("--from", help="A copy of hgnc_complete_set.txt, or NCBI's gene_info.")
    ] = None,
) -> None:
    """HGNC's gene names, so that every study's old symbols and gene IDs become current symbols."""
    from oncohort.orchestration.runtime.console import say
    from oncohort.orchestration.settings.file import save_gene_reference
    from oncohort.orchestration.sources.hgnc.source import read_reference

    workspace = Workspace.locate()
    entry = paths(workspace, path=file)
    if file:
        read_reference(file.expanduser(), str(file))
    save_gene_reference(workspace, entry)
    say("Added the gene reference. `oncohort refresh` applies it.")
