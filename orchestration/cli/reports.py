"""What a refresh says when it ends."""

from oncohort.analytics.storage.releases import Release
from oncohort.analytics.storage.warehouse import open_read_only
from oncohort.analytics.text.wording import counted
from oncohort.orchestration.automation.refresh import Refreshed
from oncohort.orchestration.runtime.console import complain, say, warn

MOST_WARNINGS = 20


def print_refresh(refreshed: Refreshed) -> None:
    if release := refreshed.published:
        warnings = data_warnings(release)
        for warning in warnings[:MOST_WARNINGS]:
            warn(warning)
        if len(warnings) > MOST_WARNINGS:
            warn(f"{len(warnings) - MOST_WARNINGS} more are in the table data_issues.")
        for name, error in failed_analyses(release).items():
            warn(f"The saved analysis '{name}' has no result. {error}")
        n_patients = sum(study["n_patients"] for study in release.studies.values())
        say(f"Published release {release.release_id}, with {counted(n_patients, 'patient')}.")
    elif refreshed.before and not refreshed.failures:
        say(f"Nothing has changed. Release {refreshed.before.release_id} stays current.")
    for study_id, cause in refreshed.failures.items():
        is_kept = refreshed.before is not None and study_id in {
            *refreshed.before.studies,
            *refreshed.before.landings,
        }
        complain(f"{study_id}: {cause}{' Its last good data is kept.' if is_kept else ''}")


def failed_analyses(release: Release) -> dict[str, str]:
    """By name, why each has no result."""
    if "saved_analyses" not in release.tables:
        return {}
    query = "select analysis, error from saved_analyses where error is not null order by all"
    with open_read_only(release.warehouse_file) as connection:
        return dict(connection.execute(query).fetchall())


def data_warnings(release: Release) -> list[str]:
    query = "select study_id || ': ' || detail from data_issues where severity = 'warning'"
    with open_read_only(release.warehouse_file) as connection:
        return [warning for (warning,) in connection.execute(query).fetchall()]
