"""The private database that dbt builds in, and the files that dbt keeps beside it."""

import os
import subprocess
import sysconfig
from importlib.metadata import version
from pathlib import Path

import duckdb

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.warehouse import DUCKDB_CONFIG
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.contracts.vocabulary import DBT_PROJECT
from oncohort.orchestration.curation.inputs import create_sources, release_fingerprint, settings_rows
from oncohort.orchestration.curation.somatic_scores import create_scores
from oncohort.orchestration.runtime import files
from oncohort.orchestration.runtime.compute import limits_environment
from oncohort.orchestration.settings.file import load_settings
from oncohort.orchestration.settings.schema import Settings
from oncohort.orchestration.sources.landings import landed_sources

DBT_EXECUTABLE = Path(sysconfig.get_path("scripts")) / "dbt"


def prepare_build(workspace: Workspace, settings: Settings) -> None:
    """Point the build at the last good landings. It starts afresh unless this code built it whole."""
    if files.read_cache(_marker(workspace)).get("dbt") != _dbt_fingerprint():
        files.remove_tree(workspace.build_file.parent)
    workspace.build_file.parent.mkdir(parents=True, exist_ok=True)
    studies = landed_sources(workspace, settings)
    files.write_json(_marker(workspace), {"inputs": release_fingerprint(workspace, settings, studies)})
    with duckdb.connect(workspace.build_file, config=DUCKDB_CONFIG) as connection:
        create_sources(connection, studies, settings_rows(settings, studies))
        create_scores(connection)


def mark_built(workspace: Workspace) -> None:
    files.write_json(_marker(workspace), files.read_cache(_marker(workspace)) | {"dbt": _dbt_fingerprint()})


def built_fingerprint(workspace: Workspace) -> str:
    """The fingerprint of the inputs of a build whose dbt tests have passed."""
    marker = files.read_cache(_marker(workspace))
    if not {"dbt", "inputs"} <= marker.keys():
        raise OncohortError("The marts are not built and tested yet. Run `oncohort refresh`.")
    return str(marker["inputs"])


def dbt_folder(workspace: Workspace) -> Path:
    """dbt's compiled SQL and logs. They cannot go beside the project, which is installed read-only."""
    return workspace.scratch / "dbt"


def dbt_environment(workspace: Workspace) -> dict[str, str]:
    return {
        "ONCOHORT_BUILD_FILE": str(workspace.build_file),
        "DBT_PROJECT_DIR": str(DBT_PROJECT),
        "DBT_PROFILES_DIR": str(DBT_PROJECT),
        "DBT_TARGET": "build",
        "DBT_TARGET_PATH": str(dbt_folder(workspace)),
        "DBT_LOG_PATH": str(dbt_folder(workspace)),
        "DBT_LOG_LEVEL_FILE": "info",
        "DO_NOT_TRACK": "1",
    }


def parsed_manifest(workspace: Workspace) -> Path:
    """dbt's description of the project, parsed once for each version of it."""
    manifest = dbt_folder(workspace) / f"manifest-{_dbt_fingerprint()}.json"
    if not manifest.exists():
        files.remove_tree(dbt_folder(workspace))
        # With other limits than the build's, dbt would parse everything again.
        limits = limits_environment(load_settings(workspace).compute)
        environment = os.environ | dbt_environment(workspace) | limits
        parse = subprocess.run([DBT_EXECUTABLE, "parse"], env=environment, capture_output=True, text=True)
        if parse.returncode:
            raise OncohortError(f"dbt cannot read its project:\n{parse.stdout}{parse.stderr}")
        manifest.with_name("manifest.json").rename(manifest)
    return manifest


def _marker(workspace: Workspace) -> Path:
    return workspace.build_file.with_name("build.json")


def _dbt_fingerprint() -> str:
    versions = [version(package) for package in ("dbt-core", "dbt-duckdb", "duckdb")]
    return files.fingerprint(files.code_fingerprint("oncohort.dbt_project"), str(DBT_PROJECT), versions)
