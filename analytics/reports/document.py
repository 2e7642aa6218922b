"""A report, built up piece by piece. Its template escapes every text that it is given."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import altair as alt
import jinja2
import pandas as pd

from oncohort.analytics.exports import to_svg

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    trim_blocks=True,
    undefined=jinja2.StrictUndefined,
)


@dataclass
class Document:
    title: str
    _parts: list[dict[str, Any]] = field(default_factory=list)

    def heading(self, text: str, level: int = 2) -> None:
        self._add(kind="heading", text=text, level=level)

    def paragraph(self, text: str) -> None:
        self._add(kind="paragraph", text=text)

    def warning(self, text: str) -> None:
        self._add(kind="warning", text=text)

    def code(self, text: str) -> None:
        self._add(kind="code", text=text)

    def items(self, texts: Iterable[str]) -> None:
        self._add(kind="items", texts=list(texts))

    def table(self, rows: pd.DataFrame, caption: str) -> None:
        """Cells are shown as they are, so round and word them first."""
        cells = rows.astype(object).where(rows.notna(), "").to_numpy()
        self._add(kind="table", columns=list(rows.columns), rows=cells, caption=caption)

    def chart(self, chart: alt.TopLevelMixin, caption: str) -> None:
        self._add(kind="chart", svg=to_svg(chart), caption=caption)

    def html(self) -> str:
        return _TEMPLATES.get_template("document.html.jinja").render(title=self.title, parts=self._parts)

    def _add(self, **part: Any) -> None:
        self._parts.append(part)
