"""The one way in which a command writes a file for the user. It never writes over what is read."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.files.endings import choose_ending
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.runtime import files

if TYPE_CHECKING:
    from oncohort.analytics.reports.document import Document


class OutputFile:
    """Checked as soon as it is named, so that no work is done in vain.

    Args:
        inputs: The files that the command reads, with None for an option that was not given.
        make_folder: Whether a folder that does not exist is made, or refused.
    """

    def __init__(self, path: Path, *inputs: Path | None, make_folder: bool = False) -> None:
        self.path, self._target = path, path.expanduser().resolve()
        if self._target.is_dir():
            raise OncohortError(f"{path} is a folder. Give --output a file's name.")
        if self.exists and not self._target.is_file():
            raise OncohortError(f"{path} is not an ordinary file. Name another file.")
        if not (make_folder or self._target.parent.is_dir()):
            raise OncohortError(f"{path} cannot be written: there is no folder {path.parent}.")
        self.refuse(filter(None, inputs), "the input")
        workspace = Workspace.locate()
        self.refuse(_own_places(workspace), "part of the workspace")
        # Finding the studies' files loads their readers, which a new file need not wait for.
        if self.exists and workspace.settings_file.exists():
            for name, read in _files_in_settings(workspace):
                self.refuse(read, f"an input of {name}")

    @property
    def exists(self) -> bool:
        return self._target.exists()

    def refuse(self, places: Iterable[Path], what: str) -> None:
        """Stop if the file is one of these or lies in one, by any spelling or link."""
        folder = self.path.expanduser().parent.resolve()
        own = [self._target, *self._target.parents, folder, *folder.parents]
        existing = [each for each in own if each.exists()]
        for place in (place.expanduser().resolve() for place in places):
            if place in own or (place.exists() and any(map(place.samefile, existing))):
                raise OncohortError(f"{self.path} is {what}, and was not written. Name another file.")

    def draft(self) -> AbstractContextManager[Path]:
        """Where to write. A command that fails half-way leaves an earlier result as it was."""
        return files.replacing(self._target)

    def write(self, content: bytes) -> None:
        from oncohort.orchestration.runtime.console import say

        with self.draft() as draft:
            draft.write_bytes(content)
        say(f"Wrote {self.path}.")


class DocumentFile(OutputFile):
    """In the format that its name ends in, and HTML if that names none."""

    def __init__(self, path: Path, *, make_folder: bool = False) -> None:
        from oncohort.analytics.reports.document import FORMATS

        super().__init__(path, make_folder=make_folder)
        self._ending = choose_ending(path, FORMATS, default=".html")

    def write_document(self, document: "Document") -> None:
        self.write(document.render(self._ending))


DocumentOption = Annotated[Path, typer.Option("--output", help="An .html, .docx, .pdf or .xlsx file.")]


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """A draft to fill, whose files go into the folder unless the block fails."""
    target = path.expanduser().resolve()
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise OncohortError(f"{path} is not an empty folder. Give --output a new one.")
    if any(target.is_relative_to(place.resolve()) for place in _own_places(Workspace.locate())):
        raise OncohortError(f"{path} is part of the workspace, and was not written. Name another folder.")
    with files.temporary_folder(target.with_name(f".{target.name}.{os.getpid()}")) as draft:
        yield draft
        # File by file, since the folder may be the one that the user's shell is in.
        target.mkdir(exist_ok=True)
        for file in list(draft.iterdir()):
            shutil.move(file, target)


def _own_places(workspace: Workspace) -> list[Path]:
    folders = [workspace.cohorts, workspace.raw, workspace.landing, workspace.models, workspace.releases]
    return [workspace.settings_file, workspace.current, workspace.scratch, workspace.analyses, *folders]


def _files_in_settings(workspace: Workspace) -> Iterator[tuple[str, list[Path]]]:
    """Each study and model, with the user's files that a refresh reads for it."""
    from oncohort.orchestration.settings.file import load_settings
    from oncohort.orchestration.sources.base import source_of

    settings = load_settings(workspace)
    for name, model in settings.models.items():
        yield f"the model {name}", model.input_files(workspace.root)
    for study_id, study in settings.sources.items():
        try:
            read = source_of(workspace, settings, study_id).input_files()
        except OncohortError:
            # One of its files is missing or unreadable. Protect all that its settings name.
            named = [
                value
                for value in study.model_dump(exclude={"source"}).values()
                if value and isinstance(value, str)
            ]
            read = [workspace.root / Path(value).expanduser() for value in named]
        yield f"the study {study_id}", read
