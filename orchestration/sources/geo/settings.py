"""The settings of a GEO series."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, model_validator

from oncohort.orchestration.settings.patterns import check_regex
from oncohort.orchestration.settings.rules import StudyRules

#: By characteristic, a regular expression that is looked for in its value.
Filters = dict[str, Annotated[str, AfterValidator(check_regex)]]


class GeoStudy(StudyRules):
    source: Literal["geo"]
    #: A folder of the series' files. Without it the series is downloaded.
    path: str | None = None
    #: A table of probes and their genes.
    platform: str | None = None
    #: Values to use instead of those in the series matrix.
    expression: str | None = None
    #: A folder of CEL files to make the values from, and their chip's CDF.
    cel: str | None = None
    cdf: str | None = None
    #: Whether to take log2 of the values. Without it, their range decides.
    log2: bool | None = None
    keep: Filters = {}
    drop: Filters = {}

    @model_validator(mode="after")
    def _check_values(self) -> Self:
        if (self.cel is None) != (self.cdf is None):
            raise ValueError("`cel` and `cdf` go together.")
        if self.cel and self.expression:
            raise ValueError("Give either `cel` or `expression`, not both.")
        return self
