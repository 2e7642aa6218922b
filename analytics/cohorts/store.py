"""The workspace's saved cohorts: one JSON file each in `cohorts/`."""

from dataclasses import replace
from pathlib import Path

from oncohort.analytics.cohorts.definition import Cohort
from oncohort.analytics.cohorts.encoding import from_json, to_json
from oncohort.analytics.storage.named_files import Location, NamedFiles, located


def saved_cohorts(workspace: Location = None) -> dict[str, Cohort]:
    """By name, in alphabetical order. `unreadable_cohorts` tells of the files that are left out."""
    return cohort_files(workspace).by_name()


def unreadable_cohorts(workspace: Location = None) -> list[str]:
    """A message for each file that cannot be read."""
    return read_cohorts(workspace)[1]


def load_cohort(name: str, workspace: Location = None) -> Cohort:
    """The saved cohort of this name, in any letter case."""
    return cohort_files(workspace).find(name)[1]


def save_cohort(cohort: Cohort, workspace: Location = None, *, overwrite: bool = False) -> Cohort:
    """Save it under its name. `connect()` and `oncohort sql` see it at once."""
    cohort = replace(cohort, name=" ".join(cohort.name.split()))
    cohort_files(workspace).save(cohort, overwrite)
    return cohort


def delete_cohort(name: str, workspace: Location = None) -> None:
    cohort_files(workspace).find(name)[0].unlink()


def read_cohorts(workspace: Location) -> tuple[dict[Path, Cohort], list[str]]:
    """The cohort in each file, and what is wrong with the other files."""
    cohorts, problems = cohort_files(workspace).read()
    return cohorts, list(problems.values())


def cohort_files(workspace: Location) -> NamedFiles[Cohort]:
    home = located(workspace)
    return NamedFiles(home, home.cohorts, "cohort", _parse, to_json)


def _parse(file: Path) -> Cohort:
    cohort = from_json(file.read_bytes(), str(file))
    return cohort if cohort.name else replace(cohort, name=file.stem)
