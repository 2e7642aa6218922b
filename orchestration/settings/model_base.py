"""What the settings of every family of models have in common."""

import re
from pathlib import Path
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, Field

from oncohort.orchestration.settings.base import Section


def _check_name(name: str) -> str:
    """The name is also a folder's."""
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,63}", name):
        raise ValueError(f"'{name}' cannot name a model. Start with a letter, and use only a-z, 0-9 and _.")
    return name


ModelName = Annotated[str, AfterValidator(_check_name)]


class ModelSettings(Section):
    """A `[models.NAME]` table."""

    #: The models of this family that every workspace has, as their tables would read.
    built_in: ClassVar[dict[str, dict[str, Any]]] = {}
    #: The packages whose code decides a version, beside those that all families share.
    method_packages: ClassVar[tuple[str, ...]]

    kind: str
    enabled: bool = True
    #: The version that stays current, whatever is trained after it.
    pin: int | None = Field(default=None, ge=1)

    def input_tables(self) -> list[str]:
        """The dbt models that it reads. Its trainer sees no others."""
        raise NotImplementedError

    def input_files(self, root: Path) -> list[Path]:
        """The user's files that it reads, such as a gene list. A change in one calls for a refresh."""
        return []

    def saved_cohort(self) -> str | None:
        """The name of the saved cohort that it learns from, if it has one."""
        return None

    def definition(self) -> dict[str, Any]:
        """What decides a version. Defaults are left out, so that a new option alone trains nothing."""
        return {"kind": self.kind} | self.model_dump(
            mode="json", exclude={"enabled", "pin"}, exclude_defaults=True
        )
