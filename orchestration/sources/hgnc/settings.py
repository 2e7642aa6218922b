"""The settings of the gene reference."""

from typing import Literal

from oncohort.orchestration.settings.base import SourceSettings


class GeneReference(SourceSettings):
    source: Literal["hgnc"] = "hgnc"
    #: A copy of HGNC's table. Without it the table is downloaded.
    path: str | None = None
