"""Commands that edit the settings: init, add and remove."""

from pathlib import Path
from typing import Annotated, Any

import typer

from oncohort.analytics.workspace import Workspace

add = typer.Typer(
    help="Add a study. `oncohort refresh` then loads it.", no_args_is_help=True, rich_markup_mode=None
)

Immunotherapy = Annotated[
    bool, typer.Option("--immunotherapy", help="Every patient had an immune checkpoint inhibitor.")
]


def init(
    preset: Annotated[str | None, typer.Option(help="Start with a list of public studies: lung-ici.")] = None,
) -> None:
    """Make a workspace: write its oncohort.toml."""
    from oncohort.orchestration.console import say
    from oncohort.orchestration.settings_file import create_settings

    workspace = Workspace.locate()
    create_settings(workspace, preset)
    say(f"Wrote {workspace.settings_file}. Next: `oncohort {'refresh' if preset else 'add --help'}`.")


@add.command()
def cbioportal(
    id_or_path: Annotated[str, typer.Argument(help="A study ID, a study's folder, or its tarball.")],
    panels: Annotated[Path | None, typer.Option(help="A folder of gene panel files.")] = None,
    download_panels: Annotated[
        bool, typer.Option("--download-panels", help="Fetch a local study's panels from cBioPortal.")
    ] = False,
    immunotherapy: Immunotherapy = False,
) -> None:
    """A study in cBioPortal's format."""
    from oncohort.orchestration.sources.cbioportal.adding import describe_study

    workspace = Workspace.locate()
    study_id, entry = describe_study(workspace, id_or_path, panels, download_panels)
    _save(workspace, study_id, entry, immunotherapy)


def remove(
    study: Annotated[str, typer.Argument(help="The study's ID.")],
    purge: Annotated[
        bool, typer.Option("--purge", help="Also erase it now from downloads, models and all releases.")
    ] = False,
) -> None:
    """Take a study out of the workspace. Your own files are never deleted."""
    from oncohort.orchestration.console import say
    from oncohort.orchestration.settings_file import delete_study

    workspace = Workspace.locate()
    if purge:
        from oncohort.orchestration.pipeline.purge import purge_everywhere

        purge_everywhere(workspace, study)
        say(f"Erased {study} from {workspace.root}.")
    else:
        delete_study(workspace, study)
        say(f"Removed {study}. `oncohort refresh` publishes a release without it.")


def _save(workspace: Workspace, study_id: str, entry: dict[str, Any], immunotherapy: bool) -> None:
    from oncohort.orchestration.console import say
    from oncohort.orchestration.settings_file import load_settings, save_study

    verb = "Updated" if study_id in load_settings(workspace).studies else "Added"
    save_study(workspace, study_id, entry | ({"immunotherapy": True} if immunotherapy else {}))
    say(f"{verb} {study_id}. `oncohort refresh` loads it.")
