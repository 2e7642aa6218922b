"""The settings of a sheet of tumors."""

from typing import Literal

from oncohort.orchestration.formats.vcf.fields import AnnotationFields
from oncohort.orchestration.settings.rules import StudyRules


class TumorStudy(StudyRules, AnnotationFields):
    source: Literal["tumors"]
    path: str
    #: Of a workbook.
    sheet: str | None = None
    #: A FASTA, for the bases around each variant.
    reference: str | None = None
    #: The genes that the assay covers, or "exome".
    panel: str | None = None
