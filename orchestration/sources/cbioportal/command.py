"""`oncohort add cbioportal`."""

from pathlib import Path
from typing import Annotated

import typer

from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.sources.adding import Immunotherapy, save


def cbioportal(
    id_or_path: Annotated[str, typer.Argument(help="A study ID, a study's folder, or its tarball.")],
    panels: Annotated[Path | None, typer.Option(help="A folder of gene panel files.")] = None,
    download_panels: Annotated[
        bool, typer.Option("--download-panels", help="Fetch a local study's panels from cBioPortal.")
    ] = False,
    immunotherapy: Immunotherapy = False,
) -> None:
    """A study in cBioPortal's format."""
    from oncohort.orchestration.sources.cbioportal.entry import describe_study

    workspace = Workspace.locate()
    study_id, entry = describe_study(workspace, id_or_path, panels, download_panels)
    save(workspace, study_id, entry, immunotherapy)
