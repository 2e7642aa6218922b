"""The settings of a reference."""

from typing import Annotated, Literal

from pydantic import AfterValidator, field_validator

from oncohort.analytics.errors import did_you_mean
from oncohort.orchestration.registry import REFERENCES
from oncohort.orchestration.settings.base import SourceSettings


def check_reference_name(name: str) -> str:
    if name not in REFERENCES:
        choices = ", ".join(REFERENCES)
        raise ValueError(
            f"There is no reference '{name}'.{did_you_mean(name, REFERENCES)} Choose from: {choices}."
        )
    return name


ReferenceName = Annotated[str, AfterValidator(check_reference_name)]


class Reference(SourceSettings):
    source: Literal["reference"] = "reference"
    files: list[str] = []
    #: Whether the published files are downloaded. By default, if there are no `files`.
    download: bool | None = None

    @field_validator("path")
    @classmethod
    def _refuse_path(cls, path: str) -> str:
        raise ValueError(f'Write files = ["{path}"].')

    @property
    def is_downloaded(self) -> bool:
        return not self.files if self.download is None else self.download
