"""`oncohort add table`."""

from pathlib import Path
from typing import Annotated

import typer

from oncohort.analytics.workspace import Workspace
from oncohort.orchestration.cli.add import common


def table(
    file: Annotated[Path, typer.Argument(help="CSV, TSV or XLSX, with a row per patient or sample.")],
    study: Annotated[str, typer.Option(help="The ID to give the study.")],
    maps: common.Maps = None,
    values: common.Values = None,
    patterns: common.Patterns = None,
    sheet: Annotated[str | None, typer.Option(help="Of a workbook with several.")] = None,
    maf: Annotated[Path | None, typer.Option(help="The samples' mutations.")] = None,
    panel: Annotated[
        str | None, typer.Option(help="A file of the genes that the MAF covers, or: exome.")
    ] = None,
    expression: Annotated[Path | None, typer.Option(help="Genes by samples, or samples by genes.")] = None,
    date_order: Annotated[str | None, typer.Option(help="day_first or month_first.")] = None,
    cancer_type: common.CancerType = None,
    immunotherapy: common.Immunotherapy = False,
) -> None:
    """A table of your own. Prints which columns are understood."""
    from oncohort.orchestration.settings.table import EXOME

    workspace = Workspace.locate()
    entry = {"source": "table"} | common.paths(workspace, path=file, maf=maf, expression=expression)
    if panel:
        entry |= {"panel": EXOME} if panel.lower() == EXOME else common.paths(workspace, panel=Path(panel))
    entry |= common.field_rules(maps, values, patterns)
    entry |= common.given(sheet=sheet, date_order=date_order, cancer_type=cancer_type)
    common.save(workspace, study, entry, immunotherapy, show=True)
