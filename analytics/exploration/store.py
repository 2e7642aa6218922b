"""The workspace's saved analyses: one JSON file each in `analyses/`, with the call and not its result."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

from oncohort.analytics.cohorts import Cohort, saved_cohorts
from oncohort.analytics.cohorts.erasing import IsErased, erased
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.exploration.calls import Call
from oncohort.analytics.storage.formats import Migration, migrated, stamped
from oncohort.analytics.storage.named_files import Location, NamedFiles, located

MIGRATIONS: tuple[Migration, ...] = ()


@dataclass(frozen=True)
class SavedAnalysis:
    name: str
    #: If its cohort has a name, it follows the saved cohort of that name for as long as there is one.
    call: Call
    description: str = ""

    def to_json(self) -> str:
        content = {"name": self.name, "description": self.description, **self.call.to_stored()}
        return json.dumps(stamped(content, MIGRATIONS), indent=2, ensure_ascii=False)


def saved_analyses(workspace: Location = None, *, cohort: Cohort | None = None) -> dict[str, SavedAnalysis]:
    """By name, in alphabetical order. With a cohort, only those that have just its filters."""
    saved = analysis_files(workspace).by_name()
    if cohort is None:
        return saved
    return {name: each for name, each in saved.items() if each.call.cohort.steps == cohort.steps}


def unreadable_analyses(workspace: Location = None) -> list[str]:
    """A message for each file that cannot be read."""
    return list(analysis_files(workspace).read()[1].values())


def load_analysis(name: str, workspace: Location = None) -> SavedAnalysis:
    """The saved analysis of this name, in any letter case."""
    return analysis_files(workspace).find(name)[1]


def save_analysis(
    call: Call, name: str, workspace: Location = None, *, description: str = "", overwrite: bool = False
) -> SavedAnalysis:
    """Every refresh from now on keeps its estimates up to date, in `analysis_results`."""
    followed = saved_cohorts(workspace).get(call.cohort.name)
    if followed is None or followed.steps != call.cohort.steps:
        call = replace(call, cohort=Cohort(call.cohort.steps))
    saved = SavedAnalysis(" ".join(str(name).split()), call, str(description))
    # What could not be read back is refused now, and not at the next refresh.
    Call.from_stored(json.loads(saved.to_json()))
    analysis_files(workspace).save(saved, overwrite)
    return saved


def delete_analysis(name: str, workspace: Location = None) -> None:
    analysis_files(workspace).find(name)[0].unlink()


def erase_ids(workspace: Location, is_erased: IsErased) -> None:
    """From every saved analysis, and from its own copy of a cohort that it follows."""
    files = analysis_files(workspace, follows_cohorts=False)
    for file, saved in files.read()[0].items():
        cohort, arguments = erased([saved.call.cohort, saved.call.arguments], is_erased)
        if (call := Call(cohort, saved.call.method, arguments)) != saved.call:
            files.write(file, replace(saved, call=call))


def analysis_files(workspace: Location, *, follows_cohorts: bool = True) -> NamedFiles[SavedAnalysis]:
    home = located(workspace)
    followed = saved_cohorts(home) if follows_cohorts else {}
    cohorts = {name.casefold(): cohort for name, cohort in followed.items()}
    return NamedFiles(
        home, home.analyses, "analysis", lambda file: _parse(file, cohorts), SavedAnalysis.to_json
    )


def _parse(file: Path, cohorts: dict[str, Cohort]) -> SavedAnalysis:
    try:
        stored = json.loads(file.read_bytes())
        if not (isinstance(stored, dict) and isinstance(stored.get("format_version"), int)):
            raise ValueError("it has no format_version")
        stored = migrated(stored, MIGRATIONS, file)
        call = Call.from_stored(stored)
    except (OncohortError, ValueError, RecursionError) as error:
        raise OncohortError(f"{file} cannot be read as an analysis: {error}") from None
    call = replace(call, cohort=cohorts.get(call.cohort.name.casefold(), call.cohort))
    return SavedAnalysis(str(stored.get("name") or file.stem), call, str(stored.get("description") or ""))
