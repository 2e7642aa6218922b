"""What every analysis of `explore` returns."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.exploration.calls import Call
from oncohort.analytics.exploration.store import SavedAnalysis, save_analysis
from oncohort.analytics.storage.workspace import Workspace
from oncohort.analytics.text.display import Shown
from oncohort.analytics.text.wording import counted
from oncohort.analytics.variables.persons import OTHER_RECORD

if TYPE_CHECKING:
    import altair as alt

    from oncohort.analytics.reports.document import Document

#: The first columns of every table of estimates. `n` is the number of persons that the estimate rests on.
ESTIMATE_COLUMNS = ["term", "estimate", "lower", "upper", "p_value", "n"]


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

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the table (.csv), the chart (.svg, .png) or the whole result (.html), by the ending."""
        file = Path(path).expanduser()
        content = self._content(file)
        try:
            file.write_bytes(content.encode() if isinstance(content, str) else content)
        except OSError as error:
            raise OncohortError(f"{file} cannot be written: {error.strerror}.") from None
        return file

    def save_as(self, name: str, description: str = "", *, overwrite: bool = False) -> SavedAnalysis:
        """Save the analysis in its workspace, where every refresh keeps its estimates up to date."""
        if self.call is None:
            raise OncohortError("Only a result that `explore` gave can be saved as an analysis.")
        return save_analysis(self.call, name, self.workspace, description=description, overwrite=overwrite)

    def add_to(self, document: "Document") -> None:
        """Its warnings, chart and table, for a report."""
        for note in self._notes():
            document.warning(note)
        if self.chart is not None:
            document.chart(self.chart, self._full_heading())
        if len(self._rows()):
            document.table(self._rows(), self._full_heading())

    def _content(self, file: Path) -> str | bytes:
        from oncohort.analytics import exports
        from oncohort.analytics.reports.document import Document

        ending = file.suffix.lower()
        if ending in exports.TABLE_FORMATS:
            return exports.TABLE_FORMATS[ending](self.table)
        if ending in exports.CHART_FORMATS:
            if self.chart is None:
                raise OncohortError(
                    f"'{self.title}' has no chart to write to {file}. Its table goes in .csv."
                )
            return exports.CHART_FORMATS[ending](self.chart)
        if ending == ".html":
            document = Document(self.title)
            self.add_to(document)
            document.heading("Methods")
            document.paragraph(" ".join(self.methods))
            return document.html()
        endings = ", ".join([*exports.TABLE_FORMATS, *exports.CHART_FORMATS, ".html"])
        raise OncohortError(f"{file} cannot be written: its name must end in one of {endings}.")

    def _heading(self) -> str:
        return f"{self.title}: {counted(self.n_persons, 'person')}"

    def _rows(self) -> pd.DataFrame:
        return self.table if self.worded is None else self.worded

    def _figure(self) -> str:
        if self.chart is None:
            return ""
        from oncohort.analytics.exports import to_svg

        return f'<div style="overflow-x: auto">{to_svg(self.chart)}</div>'


def of_persons(exclusions: dict[str, int]) -> dict[str, int]:
    """So that those left out and those in the result add up to the cohort's persons."""
    return {reason: n for reason, n in exclusions.items() if reason != OTHER_RECORD}


def nobody_left(exclusions: dict[str, int]) -> OncohortError:
    reasons = "; ".join(f"{reason} ({n:,})" for reason, n in of_persons(exclusions).items())
    return OncohortError(
        f"Nobody is left to analyse. Left out: {reasons}." if reasons else "Nobody is in this cohort."
    )


def sentences(*texts: str | None) -> list[str]:
    """Those that say something, each once."""
    return list(dict.fromkeys(text for text in texts if text))
