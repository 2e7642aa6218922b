"""What a user saves by name: one JSON file each, in a folder of the workspace."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Generic, Protocol, TypeVar
from uuid import uuid4

from oncohort.analytics.errors import OncohortError, did_you_mean
from oncohort.analytics.storage.workspace import Workspace

#: As for `connect()`: by default ONCOHORT_WORKSPACE, else the current folder.
Location = Workspace | str | os.PathLike[str] | None
LONGEST_NAME = 100


class Named(Protocol):
    @property
    def name(self) -> str: ...


_Item = TypeVar("_Item", bound=Named)


def located(workspace: Location) -> Workspace:
    return workspace if isinstance(workspace, Workspace) else Workspace.locate(workspace)


def files_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.json"))


@dataclass(frozen=True)
class NamedFiles(Generic[_Item]):
    """Names are compared in any letter case."""

    workspace: Workspace
    folder: Path
    noun: str
    parse: Callable[[Path], _Item]
    to_json: Callable[[_Item], str]

    def read(self) -> tuple[dict[Path, _Item], dict[Path, str]]:
        """The item in each file, and what is wrong with the other files. One bad file hides no other."""
        items: dict[Path, _Item] = {}
        problems = {}
        for file in files_in(self.folder):
            try:
                item = self.parse(file)
                if first := _file_of(item.name, items):
                    raise OncohortError(
                        f"{file} is left out, as {first.name} has the same name, '{item.name}'."
                    )
                items[file] = item
            except (OncohortError, OSError) as error:
                problems[file] = str(error)
        return items, problems

    def by_name(self) -> dict[str, _Item]:
        items = sorted(self.read()[0].values(), key=lambda item: item.name.casefold())
        return {item.name: item for item in items}

    def find(self, name: str) -> tuple[Path, _Item]:
        items, problems = self.read()
        if file := _file_of(name, items):
            return file, items[file]
        names = [item.name for item in items.values()]
        hint = did_you_mean(name, names) or f" Saved: {', '.join(names) or 'none'}."
        raise OncohortError(" ".join([f"There is no saved {self.noun} '{name}'.{hint}", *problems.values()]))

    def save(self, item: _Item, overwrite: bool) -> None:
        name, one = item.name, f"{'An' if self.noun[0] in 'aeiou' else 'A'} {self.noun}"
        if not (name[:1].isalnum() and len(name) <= LONGEST_NAME and name.isprintable()):
            raise OncohortError(
                f"{one} needs a name that starts with a letter or digit, "
                f"of at most {LONGEST_NAME} characters."
            )
        if not self.workspace.settings_file.exists():
            raise OncohortError(f"{self.workspace.root} is not an oncohort workspace.")
        file = _file_of(name, self.read()[0])
        if file and not overwrite:
            raise OncohortError(f"{one} named '{name}' is already saved.")
        self.write(file or self._free_file(name), item)

    def write(self, file: Path, item: _Item) -> None:
        draft = file.with_name(f".{uuid4().hex}")
        try:
            file.parent.mkdir(exist_ok=True)
            draft.write_text(f"{self.to_json(item)}\n", encoding="utf-8")
            draft.replace(file)
        except OSError as error:
            raise OncohortError(f"{file} cannot be written: {error.strerror}.") from None
        finally:
            draft.unlink(missing_ok=True)

    def _free_file(self, name: str) -> Path:
        stem = "_".join(re.findall(r"[a-z0-9]+", name.lower())) or self.noun
        files = (self.folder / f"{stem}{f'_{n}' if n > 1 else ''}.json" for n in count(1))
        return next(file for file in files if not file.exists())


def _file_of(name: str, items: dict[Path, _Item]) -> Path | None:
    return next((file for file, item in items.items() if item.name.casefold() == name.casefold()), None)
