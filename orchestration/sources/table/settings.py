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
    #: Which samples were sequenced: all in the table, or only those with a row in the MAF.
    sequenced: Literal["all", "in_maf"] = "all"
    #: A file with a row per line of treatment, or per drug.
    treatments: str | None = None
    #: The sheet that has them, in that file or else in the table's own workbook.
    treatments_sheet: str | None = None
    expression: str | None = None
    #: Whether to take log2 of the expression values.
    log2: bool = False
