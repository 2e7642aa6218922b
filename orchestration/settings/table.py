"""The settings of a study that is the analyst's own table."""

from typing import Literal

from oncohort.orchestration.settings.rules import StudyRules


class TableStudy(StudyRules):
    source: Literal["table"]
    path: str
    #: Of a workbook. Without it, the one sheet that lists patients.
    sheet: str | None = None
    maf: str | None = None
    #: The genes that the MAF's assay covers, or "exome".
    panel: str | None = None
    expression: str | None = None
