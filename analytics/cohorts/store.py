"""The workspace's saved cohorts: one JSON file each in `cohorts/`."""

import os
import re
from dataclasses import replace
from itertools import count
from pathlib import Path
from uuid import uuid4

from oncohort.analytics.cohorts.definition import Cohort
from oncohort.analytics.cohorts.encoding import from_json, to_json
from oncohort.analytics.errors import OncohortError, did_you_mean
from oncohort.analytics.storage.workspace import Workspace

#: As for `connect()`: by default ONCOHORT_WORKSPACE, else the current folder.
Location = Workspace | str | os.PathLike[str] | None
LONGEST_NAME = 100


def saved_cohorts(workspace: Location = None) -> dict[str, Cohort]:
    """By name, in alphabetical order. `unreadable_cohorts` tells of the files that are left out."""
    cohorts = sorted(read_cohorts(workspace)[0].values(), key=lambda cohort: cohort.name.casefold())
    return {cohort.name: cohort for cohort in cohorts}


def unreadable_cohorts(workspace: Location = None) -> list[str]:
    """A message for each file that cannot be read."""
    return read_cohorts(workspace)[1]


def load_cohort(name: str, workspace: Location = None) -> Cohort:
    """The saved cohort of this name, in any letter case."""
    return _find(name, workspace)[1]


def save_cohort(cohort: Cohort, workspace: Location = None, *, overwrite: bool = False) -> Cohort:
    """Save it under its name. `connect()` and `oncohort sql` see it at once."""
    cohort = replace(cohort, name=" ".join(cohort.name.split()))
    if not (cohort.name[:1].isalnum() and len(cohort.name) <= LONGEST_NAME and cohort.name.isprintable()):
        raise OncohortError(
            f"A cohort needs a name that starts with a letter or digit, of at most {LONGEST_NAME} characters."
        )
    home = _located(workspace)
    if not home.settings_file.exists():
        raise OncohortError(f"{home.root} is not an oncohort workspace.")
    file = _file_of(cohort.name, read_cohorts(home)[0])
    if file and not overwrite:
        raise OncohortError(f"A cohort named '{cohort.name}' is already saved.")
    write_cohort(file or _free_file(home.cohorts, cohort.name), cohort)
    return cohort


def delete_cohort(name: str, workspace: Location = None) -> None:
    _find(name, workspace)[0].unlink()


def read_cohorts(workspace: Location) -> tuple[dict[Path, Cohort], list[str]]:
    """The cohort in each file, and what is wrong with the other files. One bad file hides no other."""
    cohorts: dict[Path, Cohort] = {}
    problems = []
    for file in sorted(_located(workspace).cohorts.glob("[!.]*.json")):
        try:
            cohort = from_json(file.read_bytes(), str(file))
            cohort = cohort if cohort.name else replace(cohort, name=file.stem)
            if first := _file_of(cohort.name, cohorts):
                raise OncohortError(
                    f"{file} is left out, as {first.name} has the same name, '{cohort.name}'."
                )
            cohorts[file] = cohort
        except (OncohortError, OSError) as error:
            problems.append(str(error))
    return cohorts, problems


def write_cohort(file: Path, cohort: Cohort) -> None:
    draft = file.with_name(f".{uuid4().hex}")
    try:
        file.parent.mkdir(exist_ok=True)
        draft.write_text(f"{to_json(cohort)}\n", encoding="utf-8")
        draft.replace(file)
    except OSError as error:
        raise OncohortError(f"{file} cannot be written: {error.strerror}.") from None
    finally:
        draft.unlink(missing_ok=True)


def _located(workspace: Location) -> Workspace:
    return workspace if isinstance(workspace, Workspace) else Workspace.locate(workspace)


def _find(name: str, workspace: Location) -> tuple[Path, Cohort]:
    cohorts, problems = read_cohorts(workspace)
    if file := _file_of(name, cohorts):
        return file, cohorts[file]
    names = [cohort.name for cohort in cohorts.values()]
    hint = did_you_mean(name, names) or f" Saved: {', '.join(names) or 'none'}."
    raise OncohortError(" ".join([f"There is no saved cohort '{name}'.{hint}", *problems]))


def _file_of(name: str, cohorts: dict[Path, Cohort]) -> Path | None:
    return next((file for file, saved in cohorts.items() if saved.name.casefold() == name.casefold()), None)


def _free_file(folder: Path, name: str) -> Path:
    stem = "_".join(re.findall(r"[a-z0-9]+", name.lower())) or "cohort"
    files = (folder / f"{stem}{f'_{n}' * (n > 1)}.json" for n in count(1))
    return next(file for file in files if not file.exists())
