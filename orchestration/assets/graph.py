"""What is stale, and bringing it up to date. Every asset gets this as its `graph` resource."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import dagster as dg

from oncohort.analytics.storage.releases import DataVersion
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.assets.data_versions import (
    RELEASE,
    SOURCES,
    data_versions,
    upstream_of,
    while_rebuilding,
)
from oncohort.orchestration.curation.build import Build
from oncohort.orchestration.curation.dbt import Dbt
from oncohort.orchestration.releases.inputs import Inputs
from oncohort.orchestration.runtime.files import fingerprint
from oncohort.orchestration.settings.schema import Settings

REFRESH_JOB = "refresh"
# Failures reach the user as messages, and the run history has the rest.
_QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


class Graph:
    """A workspace's assets, for as long as its lock is held."""

    def __init__(
        self,
        workspace: Workspace,
        settings: Settings,
        dbt: Dbt,
        assets: list[dg.AssetsDefinition],
        instance: dg.DagsterInstance,
    ) -> None:
        self.workspace, self.settings, self.dbt = workspace, settings, dbt
        self._assets, self._instance = assets, instance
        self.specs = {spec.key: spec for asset in assets for spec in asset.specs}
        self._reads = {key: [dep.asset_key for dep in spec.deps] for key, spec in self.specs.items()}
        #: Why a step failed. Dagster does not tell a resource how its run ended.
        self.failure: BaseException | None = None

    @cached_property
    def inputs(self) -> Inputs:
        return Inputs(self.workspace, self.settings)

    @cached_property
    def versions(self) -> dict[dg.AssetKey, DataVersion]:
        """What each asset should be made from, upstream first."""
        return data_versions(self.specs, self.inputs)

    @cached_property
    def build(self) -> Build:
        landings = [landed.folder for landed in self.inputs.landings.values()]
        return Build(self.workspace, landings, self.inputs.settings_rows)

    def close(self) -> None:
        """Also after a landing: the inputs are read again when they are next needed."""
        if "build" in vars(self):
            self.build.close()
        for name in ("inputs", "versions", "build"):
            vars(self).pop(name, None)

    def built_version(self, key: dg.AssetKey) -> DataVersion | None:
        return self.build.versions.get(key.to_user_string())

    def stale(self, keys: Iterable[dg.AssetKey]) -> list[dg.AssetKey]:
        """Those whose output was not made from today's inputs, settings and method; upstream first."""
        given = set(keys)
        return [key for key in self.versions if key in given and self._is_stale(key)]

    def materialize(self, keys: list[dg.AssetKey]) -> None:
        """As one run, in this process."""
        if keys:
            job = dg.define_asset_job(REFRESH_JOB, dg.AssetSelection.assets(*keys))
            definitions = dg.Definitions(self._assets, jobs=[job], resources={"graph": self})
            definitions.resolve_job_def(REFRESH_JOB).execute_in_process(_QUIET, self._instance)

    @contextmanager
    def updating(self, context: dg.AssetExecutionContext) -> Iterator[list[dg.AssetKey]]:
        """Give a step its stale assets to build, and record their versions if it succeeds."""
        selected = context.selected_asset_keys
        try:
            # Materialize can start at any asset, whatever state its inputs are in.
            left_out = self.stale(upstream_of(self.stale(selected), self._reads) - selected)
            self.materialize(self.stale({*left_out, *upstream_of(left_out, self._reads)}))
            stale = self.stale(selected)
            in_build = {key.to_user_string(): self.versions[key] for key in stale if key != RELEASE}
            built = self.build.versions
            self.build.record(
                {name: while_rebuilding(built.get(name), new) for name, new in in_build.items()}
            )
            yield stale
            self.build.record(in_build)
        except BaseException as error:
            self.failure = error
            raise

    def result(
        self, key: dg.AssetKey, stale: list[dg.AssetKey], **metadata: Any
    ) -> dg.MaterializeResult[None]:
        """One that was up to date is reported too, since Dagster would otherwise skip all that follows it."""
        version = dg.DataVersion(fingerprint(self.versions[key].model_dump()))
        return dg.MaterializeResult(key, metadata | {"was_stale": key in stale}, data_version=version)

    def results(
        self, context: dg.AssetExecutionContext, stale: list[dg.AssetKey]
    ) -> list[dg.MaterializeResult[None]]:
        return [self.result(key, stale) for key in self.versions if key in context.selected_asset_keys]

    def _is_stale(self, key: dg.AssetKey) -> bool:
        if key == RELEASE:
            return not self.inputs.are_published()
        # Only a look at its source tells whether a study is stale.
        return key.path[0] != SOURCES and self.built_version(key) != self.versions[key]


GraphResource = dg.ResourceParam[Graph]
