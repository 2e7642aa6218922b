"""Running dbt in this process, with its logs and compiled SQL in the workspace."""

import json
import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from importlib.metadata import version
from typing import Any

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.contracts.vocabulary import DBT_PROJECT
from oncohort.orchestration.runtime import files


class Dbt:
    def __init__(self, workspace: Workspace) -> None:
        self._build_file = workspace.build_file
        self._folder = workspace.scratch / "dbt"
        self._parsed: Any = None

    @cached_property
    def manifest(self) -> dict[str, Any]:
        """dbt's description of the project, which is kept until the project or dbt changes."""
        project = files.fingerprint(files.code_fingerprint("oncohort.dbt_project"), engine_versions())
        kept = self._folder / f"manifest-{project}.json"
        if not (manifest := files.read_cache(kept)):
            files.remove_tree(self._folder)
            self._parse()
            manifest = files.read_cache((self._folder / "manifest.json").rename(kept))
        return manifest

    def build(self, nodes: Iterable[str], partial: Mapping[str, Any]) -> list[Any]:
        """Run just these seeds, models and tests, and return dbt's result for each.

        Args:
            nodes: Their names.
            partial: By model, the studies to rebuild: see macros/materializations/.
        """
        if self._parsed is None:
            self._parse("--no-write-json")
        options = [
            "--indirect-selection=empty",
            "--no-write-json",
            "--vars",
            json.dumps({"partial": partial}),
        ]
        return list(self.invoke("build", *options, "--select", *nodes).results)

    def raise_if_failed(self, results: list[Any]) -> None:
        if failed := [result for result in results if result.status in {"error", "fail"}]:
            causes = "".join(f"\n{result.node.name}: {result.message}" for result in failed)
            raise OncohortError(
                f"dbt failed, so nothing was published. See {self._folder / 'dbt.log'}.{causes}"
            )

    def invoke(self, *arguments: str) -> Any:
        # A refresh that only pins a model or saves a cohort does not wait for this import.
        from dbt.adapters.duckdb.connections import DuckDBConnectionManager
        from dbt.cli.main import dbtRunner

        os.environ.update(ONCOHORT_BUILD_FILE=str(self._build_file), DO_NOT_TRACK="1")
        options = [f"--project-dir={DBT_PROJECT}", f"--profiles-dir={DBT_PROJECT}", "--target=build"]
        options += [f"--target-path={self._folder}", f"--log-path={self._folder}"]
        options += ["--log-level=none", "--log-level-file=info"]
        try:
            outcome = dbtRunner(self._parsed).invoke([*arguments, *options])
        finally:
            DuckDBConnectionManager.close_all_connections()
        if isinstance(outcome.exception, Exception):
            raise OncohortError(f"dbt failed, so nothing was published: {outcome.exception}")
        if outcome.exception:
            # dbt also catches Ctrl-C.
            raise outcome.exception
        return outcome.result

    def _parse(self, *options: str) -> None:
        self._parsed = self.invoke("parse", *options)


def engine_versions() -> list[str]:
    return [version(package) for package in ("dbt-core", "dbt-duckdb", "duckdb")]
