"""`oncohort add geo`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.sources import adding


def geo(
    accession: Annotated[str, typer.Argument(help="A series, such as GSE19804.")],
    folder: Annotated[Path | None, typer.Option("--from", help="A folder with the series matrix.")] = None,
    platform: Annotated[Path | None, typer.Option(help="A table of probes and their gene symbols.")] = None,
    expression: Annotated[Path | None, typer.Option(help="Values to use instead of the series' own.")] = None,
    cel: Annotated[Path | None, typer.Option(help="A folder of CEL files, to make values by RMA.")] = None,
    cdf: Annotated[Path | None, typer.Option(help="The CDF of those files' chip.")] = None,
    log2: Annotated[
        bool | None, typer.Option("--log2/--no-log2", help="By default the range of the values decides.")
    ] = None,
    maps: adding.Maps = None,
    values: adding.Values = None,
    patterns: adding.Patterns = None,
    keep: Annotated[list[str] | None, typer.Option(metavar="KEY=REGEX", help="Only these samples.")] = None,
    drop: Annotated[list[str] | None, typer.Option(metavar="KEY=REGEX", help="Not these samples.")] = None,
    date_order: adding.DateOrder = None,
    cancer_type: adding.CancerType = None,
    immunotherapy: adding.Immunotherapy = False,
) -> None:
    """A series of the Gene Expression Omnibus. Its columns are the keys of the samples' characteristics."""
    if not re.fullmatch(r"GSE\d+", study_id := accession.strip().upper()):
        raise OncohortError(f"'{accession}' is not a GEO series. Series read like GSE19804.")
    workspace = Workspace.locate()
    entry = {"source": "geo", "path": None} | ({} if log2 is None else {"log2": log2})
    entry |= adding.paths(workspace, path=folder, platform=platform, expression=expression, cel=cel, cdf=cdf)
    entry |= adding.field_rules(maps, values, patterns)
    filters = {"keep": adding.pairs(keep, "KEY=REGEX"), "drop": adding.pairs(drop, "KEY=REGEX")}
    entry |= adding.given(date_order=date_order, cancer_type=cancer_type, **filters)
    adding.save(workspace, study_id, entry, immunotherapy, show=folder is not None)
