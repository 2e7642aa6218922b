"""`oncohort add tcga`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.sources.adding import given, paths, save


def tcga(
    project: Annotated[str, typer.Argument(help="Such as TCGA-LUAD.")],
    folder: Annotated[
        Path | None, typer.Option("--from", help="Read what the GDC's portal or gdc-client left here.")
    ] = None,
    star_counts: Annotated[
        bool, typer.Option("--star-counts", help="Also download gene expression, about 4 MB a sample.")
    ] = False,
    cdr: Annotated[Path | None, typer.Option(help="The TCGA-CDR workbook, for curated endpoints.")] = None,
    purity: Annotated[Path | None, typer.Option(help="The ABSOLUTE table, for tumor purity.")] = None,
) -> None:
    """A TCGA project, from the Genomic Data Commons."""
    if not (named := re.fullmatch(r"(?:TCGA[-_])?([A-Z]+)", project.strip().upper())):
        raise OncohortError(f"'{project}' is not a TCGA project. Projects read like TCGA-LUAD.")
    workspace = Workspace.locate()
    files = paths(workspace, path=folder, cdr=cdr, purity=purity)
    save(
        workspace,
        f"TCGA-{named[1]}",
        {"source": "tcga", "path": None} | files | given(star_counts=star_counts),
    )
