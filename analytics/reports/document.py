"""A report, built up piece by piece. Every text that it is given stays text."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

import altair as alt
import pandas as pd

from oncohort.analytics.exports import to_svg

_STYLE = Path(__file__).with_name("style.css")


@dataclass
class Document:
    title: str
    _parts: list[str] = field(default_factory=list)

    def heading(self, text: str, level: int = 2) -> None:
        self._parts.append(f"<h{level}>{escape(text)}</h{level}>")

    def paragraph(self, text: str) -> None:
        self._parts.append(f"<p>{escape(text)}</p>")

    def warning(self, text: str) -> None:
        self._parts.append(f'<p class="warning" role="note">{escape(text)}</p>')

    def code(self, text: str) -> None:
        self._parts.append(f"<pre>{escape(text)}</pre>")

    def items(self, texts: Iterable[str]) -> None:
        self._parts.append(f"<ul>{''.join(f'<li>{escape(text)}</li>' for text in texts)}</ul>")

    def table(self, rows: pd.DataFrame, caption: str) -> None:
        """Cells are shown as they are, so round and word them first."""
        head = "".join(f"<th>{escape(str(name))}</th>" for name in rows.columns)
        body = "".join(
            f"<tr>{''.join(f'<td>{_text(cell)}</td>' for cell in row)}</tr>"
            for row in rows.itertuples(index=False)
        )
        self._parts.append(
            f'<div class="rows"><table><caption>{escape(caption)}</caption>'
            f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"
        )

    def chart(self, chart: alt.TopLevelMixin, caption: str) -> None:
        self._parts.append(f"<figure>{to_svg(chart)}<figcaption>{escape(caption)}</figcaption></figure>")

    def html(self) -> str:
        title = escape(self.title)
        return (
            '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
            '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
            f"<title>{title}</title>\n<style>\n{_STYLE.read_text(encoding='utf-8')}</style>\n</head>\n"
            f"<body>\n<h1>{title}</h1>\n" + "\n".join(self._parts) + "\n</body>\n</html>\n"
        )


def _text(cell: object) -> str:
    return "" if pd.isna(cell) else escape(str(cell))
