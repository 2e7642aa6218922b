"""The settings of a TCGA project."""

from typing import Literal

from oncohort.orchestration.settings.rules import StudyRules


class TcgaStudy(StudyRules):
    source: Literal["tcga"]
    #: A folder of the GDC's files. Without it the project is downloaded.
    path: str | None = None
    #: Whether to download STAR counts, which take about 4 MB a sample.
    star_counts: bool = False
    #: The TCGA-CDR workbook.
    cdr: str | None = None
    #: The ABSOLUTE table.
    purity: str | None = None
