"""What the `add` commands share."""

from typing import Annotated, Any

import typer

from oncohort.analytics.workspace import Workspace

Immunotherapy = Annotated[
    bool, typer.Option("--immunotherapy", help="Every patient had an immune checkpoint inhibitor.")
]


def save(workspace: Workspace, study_id: str, entry: dict[str, Any], immunotherapy: bool = False) -> None:
    from oncohort.orchestration.console import say
    from oncohort.orchestration.settings_file import load_settings, save_study

    verb = "Updated" if study_id in load_settings(workspace).studies else "Added"
    save_study(workspace, study_id, entry | ({"immunotherapy": True} if immunotherapy else {}))
    say(f"{verb} {study_id}. `oncohort refresh` loads it.")
