"""A report, built up piece by piece. Every writer keeps the texts that it is given as text."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from importlib import import_module
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.files import endings
from oncohort.analytics.reports.document.parts import Figure, Heading, Items, Part, Table, Text
from oncohort.analytics.text.wording import printable

if TYPE_CHECKING:
    from oncohort.analytics.exports import Chart

#: By ending, the module whose `write` makes that format. It is imported when it is first used.
FORMATS = {".html": "html", ".docx": "word", ".pdf": "pdf", ".xlsx": "excel"}
#: The largest table that is laid out by itself for Word or PDF.
MOST_CELLS = 20_000


@dataclass
class Document:
    title: str
    #: Whether captions start with "Table 1." and "Figure 1."
    is_numbered: bool = False
    _parts: list[Part] = field(default_factory=list, repr=False)

    def heading(self, text: str, level: int = 2) -> None:
        self._parts.append(Heading(printable(text), level))

    def paragraph(self, text: str) -> None:
        self._parts.append(Text("paragraph", printable(text)))

    def note(self, text: str) -> None:
        """Small print under a table or figure."""
        self._parts.append(Text("note", printable(text)))

    def warning(self, text: str) -> None:
        """One that stands above the first heading holds for the whole document, and is not repeated."""
        warning = Text("warning", printable(text))
        if warning not in takewhile(lambda part: not isinstance(part, Heading), self._parts):
            self._parts.append(warning)

    def code(self, text: str) -> None:
        self._parts.append(Text("code", printable(text)))

    def items(self, texts: Iterable[str]) -> None:
        self._parts.append(Items(list(map(printable, texts))))

    def table(self, rows: pd.DataFrame, caption: str, data: pd.DataFrame | None = None) -> None:
        """Cells are shown as they are, so round and word them first. Excel also gets `data`."""
        cells = rows.astype(object).where(rows.notna(), "").to_numpy()
        columns, *texts = ([printable(str(cell)) for cell in row] for row in [rows.columns, *cells])
        self._parts.append(Table(self._caption(Table, caption), columns, texts, rows, data))

    def chart(self, chart: "Chart", caption: str) -> None:
        self._parts.append(Figure(self._caption(Figure, caption), chart))

    def render(self, ending: str) -> bytes:
        """The file's content, as ".html", ".docx", ".pdf" or ".xlsx"."""
        if ending not in FORMATS:
            raise OncohortError(f"A document is one of {', '.join(FORMATS)}, not '{ending}'.")
        return import_module(f"{__package__}.{FORMATS[ending]}").write(printable(self.title), self._parts)

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write it as HTML, Word, PDF or Excel, by the ending."""
        return endings.save(path, FORMATS, self.render)

    def html(self) -> str:
        return self.render(".html").decode()

    def _caption(self, kind: type[Table | Figure], text: str) -> str:
        number = 1 + sum(isinstance(part, kind) for part in self._parts)
        return printable(f"{kind.__name__} {number}. {text}" if self.is_numbered else text)


def table_document(title: str, rows: pd.DataFrame) -> Document:
    """A table by itself."""
    if rows.size > MOST_CELLS:
        raise OncohortError(
            f"A table of more than {MOST_CELLS:,} cells is too large for pages. Write it as .xlsx or .csv."
        )
    document = Document(title)
    document.table(rows, "")
    return document
