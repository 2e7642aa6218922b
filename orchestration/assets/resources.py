"""What the assets need: the workspace, and dbt."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

import dagster as dg
from dagster_dbt import DbtCliResource
from packaging.version import Version

from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.runtime.compute import computing_with
from oncohort.orchestration.runtime.lock import writing_to
from oncohort.orchestration.settings.file import load_settings
from oncohort.orchestration.settings.schema import Settings


class WorkspaceResource(dg.ConfigurableResource):
    """The workspace, locked for as long as a run lasts, even one that was started from Dagster's UI."""

    root: str

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Self]:
        with writing_to(self.workspace), computing_with(self.settings().compute):
            yield self

    @property
    def workspace(self) -> Workspace:
        return Workspace(Path(self.root))

    def settings(self) -> Settings:
        return load_settings(self.workspace)


class LocalDbt(DbtCliResource):
    """dbt without two things that dagster-dbt does before each call."""

    @cached_property
    def _cli_version(self) -> Version:
        # `dbt --version` would ask the network for the newest release.
        return Version(version("dbt-core"))

    def _initialize_dbt_core_adapter(self, args: Sequence[str]) -> Any:
        # It serves only to fetch metadata, and a second process cannot open the database anyway.
        return None
