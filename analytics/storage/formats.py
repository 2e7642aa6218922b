"""Reading stored files of any released format.

Each kind of file has its own `format_version`, which is 1 plus the number of its migrations. To change a
format, append a function that turns the last version's content into the new one's.
"""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict

from oncohort.analytics.errors import OncohortError

Migration = Callable[[dict[str, Any]], dict[str, Any]]


class NewerFormatError(OncohortError):
    """A file that a later oncohort wrote. Nothing may be read from it, or written beside it."""


class DamagedFileError(OncohortError):
    """A file that is missing, cut off, or does not fit its schema."""

    def __init__(self, file: Path) -> None:
        super().__init__(f"{file} is missing or damaged. `oncohort refresh` replaces what is still in use.")


def stamped(content: dict[str, Any], migrations: Sequence[Migration]) -> dict[str, Any]:
    return {"format_version": len(migrations) + 1} | content


def migrated(content: dict[str, Any], migrations: Sequence[Migration], source: Path | str) -> dict[str, Any]:
    """The content in the newest format, without its stamp. A file with no stamp has version 1."""
    content, newest = dict(content), len(migrations) + 1
    version = content.pop("format_version", 1)
    if version > newest:
        raise NewerFormatError(
            f"{source} has format version {version}, and this oncohort reads up to {newest}. "
            "Upgrade oncohort to open it."
        )
    for migration in migrations[version - 1 :]:
        content = migration(content)
    return content


class Schema(BaseModel):
    """Its fields are the keys of a stored file, so renaming one takes a migration."""

    model_config = ConfigDict(frozen=True, defer_build=True)


class StoredFile(Schema):
    """The whole of a JSON file."""

    migrations: ClassVar[Sequence[Migration]] = ()

    @classmethod
    def read(cls, file: Path, **unstored: Any) -> Self:
        try:
            content = migrated(json.loads(file.read_bytes()), cls.migrations, file)
            return cls.model_validate(content | unstored)
        except (FileNotFoundError, KeyError, TypeError, ValueError) as error:
            raise DamagedFileError(file) from error

    @classmethod
    def read_if_whole(cls, file: Path, **unstored: Any) -> Self | None:
        try:
            return cls.read(file, **unstored)
        except DamagedFileError:
            return None

    def to_json(self) -> str:
        return json.dumps(stamped(self.model_dump(mode="json"), self.migrations), indent=2) + "\n"
