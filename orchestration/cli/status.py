"""What `oncohort status` says."""

from collections.abc import Iterator

from oncohort.analytics.storage.changes import describe_changes
from oncohort.analytics.storage.freshness import freshness_label, is_being_written, study_state
from oncohort.analytics.storage.releases import Release, current_release, kept_releases, release_folders
from oncohort.analytics.storage.warehouse import open_read_only
from oncohort.analytics.storage.workspace import Workspace
from oncohort.analytics.text.wording import counted, moment
from oncohort.orchestration.cli.output import table_lines
from oncohort.orchestration.cli.reports import data_warnings
from oncohort.orchestration.releases.behind import changed_sources, reasons_behind
from oncohort.orchestration.releases.inputs import is_intact
from oncohort.orchestration.runtime.console import printable
from oncohort.orchestration.settings.file import load_settings
from oncohort.orchestration.settings.schema import Settings


def print_status(workspace: Workspace) -> bool:
    """Returns whether the release is up to date."""
    settings, release = load_settings(workspace), current_release(workspace)
    changed = list(changed_sources(workspace, settings))
    reasons = list(reasons_behind(workspace, settings, changed))
    lines = [*_release_lines(workspace, release), ""]
    if reasons:
        remedy = "A refresh is running." if is_being_written(workspace) else "Run `oncohort refresh`."
        lines += [f"The release is behind. {remedy}", *(f"  {reason}" for reason in reasons), ""]
    lines += _study_lines(workspace, settings, release, changed)
    if release:
        lines += _reference_lines(release) if is_intact(workspace, release) else []
        changes = list(describe_changes(release)) or ["no patient, call, outcome or model"]
        lines += ["", "Changed in this release:", *(f"  {change}" for change in changes), ""]
        lines += [f"{name}: {entry['note']}" for name, entry in release.models.items()]
        lines += _analysis_lines(release) if is_intact(workspace, release) else []
        if is_intact(workspace, release) and (n_warnings := len(data_warnings(release))):
            lines += ["", f'Warnings about the data: {n_warnings}. See `oncohort sql "from data_issues"`.']
    print(printable("\n".join(lines)))
    return not reasons


def _release_lines(workspace: Workspace, release: Release | None) -> Iterator[str]:
    yield f"Workspace  {workspace.root}"
    if release:
        yield f"Release    {release.release_id}, published {moment(release.published_at)}"
        yield f"Code       oncohort {release.code_version}"
    whole = [kept.folder for kept in kept_releases(workspace)]
    names = [
        folder.name if folder in whole else f"{folder.name} (damaged)"
        for folder in release_folders(workspace)
    ]
    yield f"Kept       {', '.join(names) or 'no release'}"


def _study_lines(
    workspace: Workspace, settings: Settings, release: Release | None, changed: list[str]
) -> list[str]:
    published, rows = release.studies if release else {}, []
    for study_id in dict.fromkeys([*settings.sources, *published]):
        state, source = study_state(workspace, study_id), settings.sources.get(study_id)
        label = freshness_label(study_id, state, release) if source else "removed; still in this release"
        if study_id in changed and state.fingerprint and not state.error:
            label = "changed"
        study = published.get(study_id)
        counts: list[object] = (
            [study["n_patients"], study["n_samples"], study["n_mutations"]] if study else ["", "", ""]
        )
        rows.append(
            [
                study_id,
                source and source.source,
                label,
                state.checked_at and moment(state.checked_at),
                *counts,
            ]
        )
    header = ["study", "source", "state", "checked", "patients", "samples", "calls"]
    return list(table_lines(header, rows, null="")) if rows else ["No studies. See `oncohort add --help`."]


def _analysis_lines(release: Release) -> list[str]:
    if "saved_analyses" not in release.tables:
        return []
    query = "select analysis, n_persons, error from saved_analyses order by all"
    with open_read_only(release.warehouse_file) as connection:
        lines = [
            f"  {name}: {f'no result. {error}' if error else counted(n_persons, 'person')}"
            for name, n_persons, error in connection.execute(query).fetchall()
        ]
    return ["", "Saved analyses:", *lines] if lines else []


def _reference_lines(release: Release) -> list[str]:
    if "reference_versions" not in release.tables:
        return []
    query = """
        select reference, if(origin = 'built in', 'built-in list', version), coalesce(licence, 'not known')
        from reference_versions order by all
    """
    with open_read_only(release.warehouse_file) as connection:
        rows = [list(row) for row in connection.execute(query).fetchall()]
    return ["", *table_lines(["reference", "version", "licence"], rows)]
