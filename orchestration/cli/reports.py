"""What `refresh` and `status` say."""

from collections.abc import Iterator

from oncohort.analytics.storage.changes import describe_changes
from oncohort.analytics.storage.freshness import study_state
from oncohort.analytics.storage.releases import Release, current_release, kept_releases
from oncohort.analytics.storage.warehouse import open_read_only
from oncohort.analytics.storage.workspace import Workspace
from oncohort.analytics.text.wording import counted
from oncohort.orchestration.assets.refresh import Refreshed
from oncohort.orchestration.cli.output import table_lines
from oncohort.orchestration.runtime.console import complain, printable, say, warn
from oncohort.orchestration.settings.file import load_settings

MOST_WARNINGS = 20


def tell_of_refresh(refreshed: Refreshed) -> None:
    if release := refreshed.published:
        warnings = _warnings(release)
        for warning in warnings[:MOST_WARNINGS]:
            warn(warning)
        if len(warnings) > MOST_WARNINGS:
            warn(f"{len(warnings) - MOST_WARNINGS} more are in the table data_issues.")
        n_patients = sum(study["n_patients"] for study in release.studies.values())
        say(f"Published release {release.release_id}, with {counted(n_patients, 'patient')}.")
    elif refreshed.before and not refreshed.failures:
        say(f"Nothing has changed. Release {refreshed.before.release_id} stays current.")
    for study_id, cause in refreshed.failures.items():
        is_kept = refreshed.before is not None and study_id in refreshed.before.studies
        complain(f"{study_id}: {cause}{' Its last good data is kept.' if is_kept else ''}")


def print_status(workspace: Workspace) -> None:
    print(printable("\n".join(_status_lines(workspace))))


def _warnings(release: Release) -> list[str]:
    query = "select study_id || ': ' || detail from data_issues where severity = 'warning'"
    with open_read_only(release.warehouse_file) as connection:
        return [warning for (warning,) in connection.execute(query).fetchall()]


def _status_lines(workspace: Workspace) -> Iterator[str]:
    settings, release = load_settings(workspace), current_release(workspace)
    yield f"Workspace  {workspace.root}"
    if release is None:
        yield "Release    none yet: run `oncohort refresh`"
    else:
        yield f"Release    {release.release_id}, published {_time(release.published_at)}"
        yield f"Code       oncohort {release.code_version}"
        yield f"Kept       {', '.join(kept.release_id for kept in kept_releases(workspace))}"
    yield ""

    published = release.studies if release else {}
    states = {study_id: study_state(workspace, study_id) for study_id in [*settings.sources, *published]}
    rows = [
        [
            study_id,
            settings.sources[study_id].source if study_id in settings.sources else None,
            state.label if study_id in settings.sources else "removed; still in this release",
            _time(state.checked_at),
            *(published.get(study_id, {}).get(count) for count in ("n_patients", "n_samples", "n_mutations")),
        ]
        for study_id, state in states.items()
    ]
    header = ["study", "source", "state", "checked", "patients", "samples", "calls"]
    yield from table_lines(header, rows, null="") if rows else ["No studies. See `oncohort add --help`."]
    yield from (f"{study_id}: {state.error}" for study_id, state in states.items() if state.error)
    if release:
        yield "\nChanged in this release:"
        yield from (
            f"  {line}" for line in [*describe_changes(release)] or ["no patient, call, outcome or model"]
        )
        yield ""
        yield from (f"{name}: {entry['note']}" for name, entry in release.models.items())
        if n_warnings := len(_warnings(release)):
            yield f'\nWarnings about the data: {n_warnings}. See `oncohort sql "from data_issues"`.'


def _time(timestamp: str | None) -> str | None:
    return timestamp and f"{timestamp[:16].replace('T', ' ')} UTC"
