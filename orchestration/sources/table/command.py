"""`oncohort add table`."""

from pathlib import Path
from typing import Annotated

import typer

from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.sources import adding


def table(
    file: Annotated[Path, typer.Argument(help="CSV, TSV or XLSX, with a row per patient or sample.")],
    study: Annotated[str, typer.Option(help="The ID to give the study.")],
    maps: adding.Maps = None,
    values: adding.Values = None,
    patterns: adding.Patterns = None,
    sheet: Annotated[str | None, typer.Option(help="Of a workbook with several.")] = None,
    maf: Annotated[Path | None, typer.Option(help="The samples' mutations.")] = None,
    findings: adding.Findings = None,
    panel: adding.Panel = None,
    sequenced: adding.Sequenced = None,
    expression: Annotated[Path | None, typer.Option(help="Genes by samples, or samples by genes.")] = None,
    expression_prefix: Annotated[
        str | None, typer.Option(help="What the genes' names start with, in a file that has other columns.")
    ] = None,
    treatments: Annotated[
        str | None,
        typer.Option(metavar="FILE_OR_SHEET", help="A row per line of treatment: ID, drugs, start and stop."),
    ] = None,
    date_order: adding.DateOrder = None,
    cancer_type: adding.CancerType = None,
    immunotherapy: adding.Immunotherapy = False,
) -> None:
    """A table of your own. Prints which columns are understood."""
    from oncohort.orchestration.sources.table.settings import PANEL_WORDS

    workspace = Workspace.locate()
    entry = {"source": "table"} | adding.paths(workspace, path=file, maf=maf, expression=expression)
    entry |= adding.paths(workspace, findings=findings) | adding.given(sequenced=sequenced)
    if panel:
        is_word = panel.lower() in PANEL_WORDS
        entry |= {"panel": panel.lower()} if is_word else adding.paths(workspace, panel=Path(panel))
    if treatments and Path(treatments).is_file():
        entry |= adding.paths(workspace, treatments=Path(treatments)) | {"treatments_sheet": None}
    elif treatments:
        entry |= {"treatments": None, "treatments_sheet": treatments}
    entry |= adding.field_rules(maps, values, patterns)
    entry |= adding.given(expression_prefix=expression_prefix)
    entry |= adding.given(sheet=sheet, date_order=date_order, cancer_type=cancer_type)
    adding.save(workspace, study, entry, immunotherapy, show=True)
