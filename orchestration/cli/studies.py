"""Commands that edit the settings: init and remove."""

from typing import Annotated

import typer

from oncohort.analytics.storage.workspace import Workspace


def init(
    preset: Annotated[
        str | None, typer.Option(help="Start with a list of public studies: lung-ici or papers.")
    ] = None,
) -> None:
    """Make a workspace: write its oncohort.toml."""
    from oncohort.orchestration.runtime.console import say
    from oncohort.orchestration.settings.file import create_settings

    workspace = Workspace.locate()
    create_settings(workspace, preset)
    if preset:
        say(
            "It lists COSMIC's signatures, which are free for academic use only. "
            "`oncohort remove signatures` takes them out."
        )
    say(f"Wrote {workspace.settings_file}. Next: `oncohort {'refresh' if preset else 'add --help'}`.")


def remove(
    study: Annotated[
        str, typer.Argument(help="The study's ID, a reference's name, or gene_sets:COLLECTION.")
    ],
    purge: Annotated[
        bool, typer.Option("--purge", help="Also erase it now from downloads, models and all releases.")
    ] = False,
) -> None:
    """Take a study or a reference out of the workspace. Your own files are never deleted."""
    from oncohort.orchestration.runtime.console import say
    from oncohort.orchestration.settings.file import delete_study, source_named

    workspace = Workspace.locate()
    study = source_named(workspace, study)
    if purge:
        from oncohort.orchestration.automation.refresh import refresh
        from oncohort.orchestration.releases.purge import purge_everywhere

        purge_everywhere(workspace, study, republish=lambda: refresh(workspace, check_sources=False))
        say(f"Erased {study} from {workspace.root}.")
        return
    if study.startswith("gene_sets:"):
        from oncohort.orchestration.sources.references.removing import remove_collection

        remove_collection(workspace, study.partition(":")[2])
    else:
        delete_study(workspace, study)
    say(f"Removed {study}. `oncohort refresh` publishes a release without it.")
