"""The command that tells what moved between two releases."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.cli.output import table_lines

if TYPE_CHECKING:
    import pandas as pd

    from oncohort.analytics.changes.difference import Difference


def diff(
    before: Annotated[
        str | None,
        typer.Argument(metavar="[RELEASE]", help="The release to start from; by default the one before."),
    ] = None,
    after: Annotated[
        str | None, typer.Argument(metavar="[RELEASE]", help="The one to end at; by default the current one.")
    ] = None,
    patients: Annotated[bool, typer.Option("--patients", help="Also list each patient's changes.")] = False,
) -> None:
    """Show what moved between two releases: patients, fields, predictions and each saved estimate."""
    from oncohort.analytics.changes.difference import compare_releases, release_before
    from oncohort.analytics.storage.releases import find_release
    from oncohort.orchestration.runtime.console import printable

    workspace = Workspace.locate()
    later = find_release(workspace, after)
    earlier = release_before(workspace, later) if before is None else find_release(workspace, before)
    print(printable("\n".join(_lines(compare_releases(earlier, later), patients))))


def _lines(found: "Difference", lists_patients: bool) -> Iterator[str]:
    from oncohort.analytics.changes import worded
    from oncohort.analytics.changes.values import MOST_LISTED

    yield from [worded.heading(found), *worded.notes(found)]
    yield from _section("Patients", worded.studies_table(found))
    yield from _section("Fields", worded.fields_table(found))
    yield from _section("Predictions", worded.predictions_table(found))
    yield from ["", "Saved analyses" if len(found.analyses) else "Saved analyses: none in either release."]
    for analysis in found.analyses.to_dict("records"):
        state = worded.STATES[analysis["state"]].lower()
        yield f"  {analysis['analysis']}: {state}. {worded.analysis_summary(analysis)}"
        estimates, rest = worded.estimates_table(found, analysis["analysis"])
        yield from (f"    {line}" for line in [*_table(estimates), rest] if line)
    if lists_patients:
        yield from _section("Each patient's changes", found.patients)
        if len(found.patients) == MOST_LISTED:
            yield f"  Only the first {MOST_LISTED:,} are listed."


def _section(title: str, rows: "pd.DataFrame") -> list[str]:
    return ["", title if len(rows) else f"{title}: no change.", *(f"  {line}" for line in _table(rows))]


def _table(rows: "pd.DataFrame") -> list[str]:
    cells = rows.astype(object).where(rows.notna(), None).to_dict("split")["data"]
    return list(table_lines(list(rows.columns), cells, null="")) if cells else []
