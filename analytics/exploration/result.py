"""What every analysis of `explore` returns."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from oncohort.analytics.cohorts.cautions import without_listed_ids
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.exploration.calls import Call
from oncohort.analytics.exploration.store import SavedAnalysis, save_analysis
from oncohort.analytics.files import endings
from oncohort.analytics.storage.workspace import Workspace
from oncohort.analytics.text.display import Shown
from oncohort.analytics.text.wording import counted
from oncohort.analytics.variables.persons import OTHER_RECORD

if TYPE_CHECKING:
    import altair as alt

    from oncohort.analytics.reports.document import Document

#: The first columns of every table of estimates. `n` is the number of persons that the estimate rests on.
ESTIMATE_COLUMNS = ["term", "estimate", "lower", "upper", "p_value", "n"]
MOST_REPORTED_ROWS = 200
_ENDINGS = (".csv", ".xlsx", ".svg", ".png", ".pdf", ".docx", ".html")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Result(Shown):
    title: str
    #: Tidy and unrounded.
    table: pd.DataFrame
    #: Plain sentences on just what was run.
    methods: list[str]
    n_persons: int
    is_simulated: bool
    #: By reason, those of the cohort who are not in the result.
    exclusions: dict[str, int]
    warnings: list[str]
    #: If the groups are cohorts: how many persons are in each combination of several.
    overlaps: Mapping[tuple[str, ...], int] = field(default_factory=dict)
    #: The table in words and rounded figures, if it is not to be shown as it is.
    worded: pd.DataFrame | None = None
    #: Makes the chart when it is first asked for. None if there is nothing to draw.
    draw: Callable[[], "alt.TopLevelMixin"] | None = None
    #: Set by the method of `Exploration` that made it.
    call: Call | None = None
    workspace: Workspace | None = None

    @cached_property
    def chart(self) -> "alt.TopLevelMixin | None":
        return self.draw() if self.draw else None

    def save(self, path: str | os.PathLike[str], *, width_mm: float | None = None) -> Path:
        """Write the table (.csv, .xlsx), the chart (.svg, .png, .pdf) or all of it (.docx, .html).

        `width_mm` scales the chart to a printed width. The PDF of a result without a chart has its table.
        """
        return endings.save(path, _ENDINGS, partial(self.render, width_mm=width_mm))

    def render(self, ending: str, *, width_mm: float | None = None) -> bytes:
        """What `save` writes for this ending."""
        from oncohort.analytics import exports

        if ending == ".csv":
            return exports.to_csv(self.table).encode()
        if ending == ".xlsx":
            return self._workbook()
        if ending in exports.CHART_FORMATS and self.chart is not None:
            content = exports.CHART_FORMATS[ending](self.chart, width_mm=width_mm)
            return content.encode() if isinstance(content, str) else content
        if ending in (".svg", ".png"):
            raise OncohortError(f"'{self.title}' has no chart. Its table goes in .csv, .xlsx, .docx or .pdf.")
        return self._document().render(ending)

    def save_as(self, name: str, description: str = "", *, overwrite: bool = False) -> SavedAnalysis:
        """Save the analysis in its workspace, where every refresh keeps its estimates up to date."""
        if self.call is None:
            raise OncohortError("Only a result that `explore` gave can be saved as an analysis.")
        return save_analysis(self.call, name, self.workspace, description=description, overwrite=overwrite)

    def add_to(self, document: "Document") -> None:
        """Its warnings, figures, tables and notes, for a report."""
        for warning in self.warnings:
            document.warning(without_listed_ids(warning))
        self._add_figures_and_tables(document)
        if notes := self._footnotes():
            document.note(" ".join(notes))

    def _footnotes(self) -> list[str]:
        return [note for note in self._notes() if note.removeprefix("Warning: ") not in self.warnings]

    def _add_figures_and_tables(self, document: "Document") -> None:
        if self.chart is not None:
            document.chart(self.chart, self._full_heading())
        self._add_table(document)

    def _add_table(self, document: "Document") -> None:
        rows = self._rows()
        if len(rows):
            shown = rows.head(MOST_REPORTED_ROWS).astype(object).map(_rounded, na_action="ignore")
            document.table(shown, self._full_heading(), self.table)
        if len(rows) > MOST_REPORTED_ROWS:
            document.note(f"The first {MOST_REPORTED_ROWS} of {len(rows):,} rows. The Excel file has all.")

    def _document(self) -> "Document":
        from oncohort.analytics.reports.document import Document

        document = Document(self.title)
        self.add_to(document)
        if self.methods:
            document.heading("Methods")
            document.paragraph(" ".join(self.methods))
        return document

    def _workbook(self) -> bytes:
        from oncohort.analytics.exports import rows_of
        from oncohort.analytics.files.workbook import to_workbook

        worded = {} if self.worded is None else {"For print": rows_of(self.worded)}
        notes = [[text] for text in [self._full_heading(), *self._notes(), *self.methods]]
        return to_workbook({"Table": rows_of(self.table), **worded, "Notes": notes})

    def _heading(self) -> str:
        return f"{self.title}: {counted(self.n_persons, 'person')}"

    def _rows(self) -> pd.DataFrame:
        return self.table if self.worded is None else self.worded

    def _figure(self) -> str:
        if self.chart is None:
            return ""
        from oncohort.analytics.exports import to_svg

        return f'<div style="overflow-x: auto">{to_svg(self.chart)}</div>'


def _rounded(cell: object) -> object:
    if not isinstance(cell, float):
        return cell
    return f"{cell:,.0f}" if abs(cell) >= 1000 else f"{cell:.3g}"


def of_persons(exclusions: dict[str, int]) -> dict[str, int]:
    """So that those left out and those in the result add up to the cohort's persons."""
    return {reason: n for reason, n in exclusions.items() if reason != OTHER_RECORD}


class NobodyLeft(OncohortError):
    """Everyone in the cohort lacks something that the analysis needs."""


def nobody_left(exclusions: dict[str, int]) -> OncohortError:
    reasons = "; ".join(f"{reason} ({n:,})" for reason, n in of_persons(exclusions).items())
    return NobodyLeft(
        f"Nobody is left to analyse. Left out: {reasons}." if reasons else "Nobody is in this cohort."
    )


def sentences(*texts: str | None) -> list[str]:
    """Those that say something, each once."""
    return list(dict.fromkeys(text for text in texts if text))
