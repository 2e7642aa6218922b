"""Filling a workspace with the simulated studies."""

from pathlib import Path

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.demo import write_demo_studies
from oncohort.orchestration.demo.analyses import save_demo_analyses
from oncohort.orchestration.demo.cohorts import save_demo_cohorts
from oncohort.orchestration.demo.geo import RULE_MODEL
from oncohort.orchestration.runtime.console import say
from oncohort.orchestration.settings.file import (
    create_settings,
    load_settings,
    save_entry,
    save_study,
    stored_path,
)

FOLDER = "simulated"


def set_up_demo(workspace: Workspace) -> None:
    if not workspace.settings_file.exists():
        create_settings(workspace)
    studies = load_settings(workspace).studies
    if real := [name for name, study in studies.items() if not (study.path or "").startswith(f"{FOLDER}/")]:
        raise OncohortError(
            f"{workspace.root} holds real studies ({', '.join(real)}), and the demo's would mix with them. "
            "Name an empty folder with --workspace."
        )
    say(f"Writing simulated studies to {workspace.root / FOLDER}")
    for study in write_demo_studies(workspace.root / FOLDER):
        entry = {
            key: stored_path(workspace, value) if isinstance(value, Path) else value
            for key, value in study.entry.items()
        }
        save_study(workspace, study.study_id, entry)
    save_entry(workspace, "models", "tumor_rules", RULE_MODEL)
    save_demo_cohorts(workspace)
    save_demo_analyses(workspace)
