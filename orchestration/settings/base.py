"""What every table of the settings has in common."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, model_validator

from oncohort.analytics.errors import did_you_mean

#: What the gene reference is called where it stands beside the studies.
GENE_REFERENCE = "hgnc"
#: Before the name of any other reference there. No study's ID has a colon.
REFERENCE_PREFIX = "reference:"


def check_study_id(study_id: str) -> str:
    """A study ID names a folder and is part of an address, so it is kept plain."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.+-]{0,127}", study_id):
        raise ValueError(f"'{study_id}' is not a study ID: use letters, digits, '_', '-' and '.'.")
    if study_id == GENE_REFERENCE:
        raise ValueError(f"'{study_id}' names the gene reference, and cannot be a study's ID.")
    return study_id


StudyId = Annotated[str, AfterValidator(check_study_id)]


class Section(BaseModel):
    """A table of the settings file, in which an unknown key is a typo."""

    model_config = ConfigDict(frozen=True, strict=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, table: Any) -> Any:
        for key in table if isinstance(table, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"'{key}' is not a setting.{did_you_mean(key, cls.model_fields)}")
        return table


class SourceSettings(Section):
    """The settings of something that is landed."""

    source: str
    path: str | None = None

    def reader_settings(self) -> dict[str, Any]:
        """Those that decide what is landed."""
        return self.model_dump()
