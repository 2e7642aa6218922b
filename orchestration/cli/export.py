"""The command that writes a cohort's tables for sharing."""

from pathlib import Path
from typing import Annotated

import typer

from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.cli.output_file import new_folder


def export(
    cohort: Annotated[str, typer.Argument(help="A saved cohort's name.")],
    output: Annotated[Path, typer.Option(help="A new or empty folder for the CSV files.")],
    release: Annotated[str | None, typer.Option(help="Export from an earlier release; see `status`.")] = None,
) -> None:
    """Write a cohort's tables to share: random IDs, no dates or source attributes, and ages capped at 89."""
    from oncohort.analytics.cohorts import load_cohort
    from oncohort.analytics.storage.releases import find_release
    from oncohort.analytics.storage.warehouse import open_read_only
    from oncohort.analytics.text.wording import counted
    from oncohort.orchestration.runtime.console import say, warn
    from oncohort.orchestration.sharing import statement
    from oncohort.orchestration.sharing.export import export_cohort

    workspace = Workspace.locate()
    published, saved = find_release(workspace, release), load_cohort(cohort, workspace)
    with new_folder(output) as draft, open_read_only(published.warehouse_file) as connection:
        exported = export_cohort(connection, saved, draft)
        (draft / "README.txt").write_text(statement.statement(exported), encoding="utf-8")
        (draft / "dictionary.csv").write_text(statement.dictionary(exported), encoding="utf-8", newline="")
    persons = counted(exported.n_persons, "simulated person" if exported.is_simulated else "person")
    say(f"Wrote {counted(len(exported.n_rows), 'table')} of {persons} to {output}. Left out:")
    for line in [*statement.left_out(exported), "The other tables and columns that README.txt lists."]:
        say(f"  {line}")
    warn(statement.STILL_IDENTIFYING)
