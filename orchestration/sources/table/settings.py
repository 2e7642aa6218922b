"""The settings of a study that is the analyst's own table."""

from typing import Any, Literal, Self

from pydantic import model_validator

from oncohort.orchestration.settings.rules import EXOME, StudyRules

#: As a study's `panel`: every gene that its file of findings names was tested.
LISTED = "listed"
PANEL_WORDS = (EXOME, LISTED)


class TableStudy(StudyRules):
    source: Literal["table"]
    path: str
    #: Of a workbook. Without it, the one sheet that lists patients.
    sheet: str | None = None
    maf: str | None = None
    #: Changes without coordinates: a laboratory's list, or a matrix of samples and genes.
    findings: str | None = None
    #: The genes that were tested: a file, a folder with a file for each panel, or one of `PANEL_WORDS`.
    panel: str | None = None
    #: Which samples were sequenced: all in the table, or only those with a row in the MAF or findings.
    sequenced: Literal["all", "in_file", "in_maf"] = "all"
    #: A file with a row per line of treatment, or per drug.
    treatments: str | None = None
    #: The sheet that has them, in that file or else in the table's own workbook.
    treatments_sheet: str | None = None
    expression: str | None = None
    #: What the names of its genes start with, as `gep_` in a table that also has other columns.
    expression_prefix: str | None = None
    #: Whether to take log2 of the expression values.
    log2: bool = False

    @model_validator(mode="after")
    def _check_calls(self) -> Self:
        if self.maf and self.findings:
            raise ValueError("A table takes either `maf` or `findings`, not both.")
        if self.expression_prefix and not self.expression:
            raise ValueError("`expression_prefix` needs `expression`, which can be the table's own file.")
        if self.maf and self.panel == LISTED:
            raise ValueError(f'With a MAF, `panel` is a list of genes or "{EXOME}".')
        return self

    def reader_settings(self) -> dict[str, Any]:
        return super().reader_settings() | {"gene_panel": self.columns.get("gene_panel")}
