"""Running the asset graph from the command line: the sources that may have changed, then what is stale."""

import time
from dataclasses import dataclass

from oncohort.analytics.storage.freshness import study_states
from oncohort.analytics.storage.releases import Release, current_release
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.releases.attempts import recorded_attempt
from oncohort.orchestration.releases.inputs import Inputs
from oncohort.orchestration.runtime.files import remove_tree
from oncohort.orchestration.runtime.lock import writing_to
from oncohort.orchestration.runtime.offline import is_offline
from oncohort.orchestration.settings.file import load_settings
from oncohort.orchestration.settings.schema import Settings
from oncohort.orchestration.sources import landings
from oncohort.orchestration.sources.base import source_of

_SECONDS_IN_A_DAY = 24 * 3600


@dataclass(frozen=True)
class Refreshed:
    before: Release | None
    #: None if nothing was published.
    published: Release | None
    #: By study ID, why it is not up to date.
    failures: dict[str, str]


def refresh(workspace: Workspace, check_sources: bool = True) -> Refreshed:
    """Bring the workspace up to date. A study that fails keeps its last good data, and stops no other."""
    # Before the lock, which would write into a folder that is no workspace, or one of a newer format.
    load_settings(workspace)
    with writing_to(workspace), recorded_attempt(workspace):
        settings, before = load_settings(workspace), current_release(workspace)
        for left_behind in workspace.scratch.glob("adding-*"):
            if time.time() - left_behind.stat().st_mtime > _SECONDS_IN_A_DAY:
                remove_tree(left_behind)
        landings.forget_other_studies(workspace, settings)
        due = _sources_to_check(workspace, settings) if check_sources else []
        if due or _should_build(Inputs(workspace, settings)):
            _run_graph(workspace, settings, due)
        after = current_release(workspace)
        return Refreshed(before, None if after == before else after, _failures(workspace))


def _sources_to_check(workspace: Workspace, settings: Settings) -> list[str]:
    due = []
    for study_id in settings.sources:
        with landings.recording_failure(workspace, study_id):
            source = source_of(workspace, settings, study_id)
            if (source.uses_network and not is_offline()) or not landings.confirm_unchanged(source):
                due.append(study_id)
    return due


def _run_graph(workspace: Workspace, settings: Settings, due: list[str]) -> None:
    # Dagster takes seconds to load, so it is loaded only when there is something to run.
    from dagster import DagsterExecutionInterruptedError

    from oncohort.orchestration.assets.history import open_history
    from oncohort.orchestration.assets.sources import source_keys
    from oncohort.orchestration.definitions import open_graph

    with open_history(workspace) as instance, open_graph(workspace, settings, instance) as graph:
        try:
            graph.materialize([source_keys(settings)[study_id] for study_id in due])
            if _should_build(graph.inputs):
                graph.materialize(graph.stale(graph.specs))
        except DagsterExecutionInterruptedError:
            raise KeyboardInterrupt from None


def _should_build(inputs: Inputs) -> bool:
    workspace = inputs.workspace
    has_nothing_to_show = _failures(workspace) and inputs.landings.keys().isdisjoint(inputs.settings.studies)
    return not (has_nothing_to_show and current_release(workspace) is None) and not inputs.are_published()


def _failures(workspace: Workspace) -> dict[str, str]:
    return {study_id: state.error for study_id, state in study_states(workspace).items() if state.error}
