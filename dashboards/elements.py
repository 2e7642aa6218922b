"""The pieces that pages are made of.

Streamlit reads most strings as Markdown, and no escaping turns all of that off. So whatever came from a study
goes through these, which write escaped HTML.
"""

from collections.abc import Collection, Iterable, Mapping
from html import escape
from typing import Any, Literal, NamedTuple
from urllib.parse import urlencode

import altair as alt
import pandas as pd
import streamlit as st

from oncohort.analytics.reports.document import table_document
from oncohort.dashboards import downloads

Tone = Literal["good", "warning", "info"]
#: A table's cells, by heading. A cell is text, a whole number, a `Badge`, a `Captioned` or missing.
Columns = Mapping[str, Iterable[object]]
#: A table or a grid with more rows scrolls, and says so.
_TABLE_ROWS, _GRID_ROWS = 20, 10
#: A chart of this width or more scrolls sideways on a phone.
_WIDE_CHART = 760
_LONG_TEXT = 45


class Badge(NamedTuple):
    """A short status, for a table's cell."""

    text: str
    tone: Tone


class WithCode(NamedTuple):
    """Our own words in a table's cell, with code between backticks."""

    text: str


class Captioned(NamedTuple):
    """A table's cell with a quieter second line."""

    main: str | Badge
    caption: str | WithCode | None


def caption(text: str) -> None:
    st.html(f'<p class="oc-quiet">{_with_code(text)}</p>')


def lead(headline: str, text: str) -> None:
    st.html(f'<p class="oc-lead"><b>{escape(headline)}</b> <span class="oc-quiet">{escape(text)}</span></p>')


def footer(text: str) -> None:
    st.html(f'<footer class="oc-footer oc-quiet">{escape(text)}</footer>')


def notes(texts: Iterable[str], tone: Tone = "warning") -> None:
    if boxes := [f'<p class="oc-note oc-{tone}" role="note">{_with_code(text)}</p>' for text in texts]:
        st.html("".join(boxes))


def linked_note(
    before: str, label: str, parameters: Mapping[str, str], after: str, tone: Tone = "info"
) -> None:
    """A note with a link to this page, with these parameters changed in its address."""
    address = escape(urlencode(st.query_params.to_dict() | dict(parameters)))
    link = f'<a href="?{address}" target="_self">{escape(label)}</a>'
    st.html(f'<p class="oc-note oc-{tone}" role="note">{escape(before)}{link}{escape(after)}</p>')


def problem(text: str) -> None:
    """An error whose lines and spaces matter."""
    st.html(f'<pre class="oc-note oc-warning" role="alert">{escape(text)}</pre>')


def empty_state(heading: str, next_step: str) -> None:
    """Say why there is nothing here, and what to do about it."""
    st.html(f'<div class="oc-empty"><strong>{escape(heading)}</strong><p>{_with_code(next_step)}</p></div>')


def no_studies() -> None:
    empty_state(
        "No studies yet",
        "Add one with `oncohort add cbioportal ID_OR_PATH`, then run `oncohort refresh`. "
        "To look around first, `oncohort demo` loads simulated studies.",
    )


def figures(*tiles: tuple[str, str, str]) -> None:
    """A row of headline figures, each a name, a value and a note."""
    boxes = "".join(
        f'<div><dt>{escape(name)}</dt><dd>{escape(value)}</dd><dd class="oc-quiet">{escape(note)}</dd></div>'
        for name, value, note in tiles
    )
    st.html(f'<dl class="oc-figures">{boxes}</dl>')


def links(cards: Iterable[tuple[str, str, str]]) -> None:
    """A row of cards, each a page's path, a heading and a sentence. The address's choices go along."""
    address = escape(urlencode({name: st.query_params.get_all(name) for name in st.query_params}, doseq=True))
    boxes = "".join(
        f'<a href="{path}?{address}" target="_self"><b>{escape(heading)}</b>'
        f'<span class="oc-quiet">{escape(text)}</span></a>'
        for path, heading, text in cards
    )
    st.html(f'<nav class="oc-links" aria-label="First steps">{boxes}</nav>')


def chart(
    name: str, figure: alt.TopLevelMixin, *, data: pd.DataFrame | None = None, border: bool = True
) -> None:
    """A chart with its downloads."""
    with st.container(border=border, gap=None):
        if _is_wide(figure):
            st.html('<span class="oc-wide"></span>')
        # Streamlit would draw a large chart on a canvas, where text cannot take the theme's colour.
        st.altair_chart(figure.properties(usermeta={"embedOptions": {"renderer": "svg"}}), width="stretch")
        downloads.offer_chart(name, lambda: figure, data)


def _is_wide(figure: alt.TopLevelMixin) -> bool:
    """A chart with parameters, as a forest plot is, fits itself to the window."""
    width = getattr(figure, "width", None)
    return isinstance(width, int) and width >= _WIDE_CHART and figure.params is alt.Undefined


def grid(name: str, rows: pd.DataFrame, *, data: pd.DataFrame | None = None, **options: Any) -> None:
    """A long table that scrolls and sorts. Its CSV holds `data`, by default the rows that are shown."""
    with st.container(gap=None):
        st.dataframe(rows, hide_index=True, placeholder="", **options)
        if len(rows) > _GRID_ROWS:
            st.html(f'<p class="oc-quiet oc-rows">{len(rows):,} rows.</p>')
        downloads.offer_table(name, lambda: rows if data is None else data)


def table(
    name: str, columns: Columns, *, numeric: Collection[str] = (), data: pd.DataFrame | None = None
) -> None:
    """A static table of columns by heading, of which the `numeric` ones align right.

    `name` is for screen readers and the files. Word gets the cells that are shown, and CSV and Excel
    get `data` if there is any.
    """
    rows = list(zip(*columns.values(), strict=True))
    styles = [
        ' class="oc-number"' if heading in numeric else _text_style(row[at] for row in rows)
        for at, heading in enumerate(columns)
    ]

    def row(tag: str, values: Iterable[object]) -> str:
        cells = (f"<{tag}{style}>{_cell(value)}</{tag}>" for style, value in zip(styles, values, strict=True))
        return f"<tr>{''.join(cells)}</tr>"

    def shown() -> pd.DataFrame:
        return pd.DataFrame(
            [list(map(_plain_cell, row)) for row in rows], columns=list(columns), dtype=object
        )

    body = "".join(row("td", values) for values in rows)
    is_long = len(rows) > _TABLE_ROWS
    more = f'<p class="oc-quiet oc-rows">{len(rows):,} rows. Scroll the table for the rest.</p>'
    with st.container(gap=None):
        st.html(
            f'<div class="oc-table{" oc-long" * is_long}"><table aria-label="{escape(name)}">'
            f"<thead>{row('th', columns)}</thead><tbody>{body}</tbody></table></div>{more * is_long}"
        )
        downloads.offer_table(
            name,
            lambda: shown() if data is None else data,
            DOCX=lambda: table_document(name, shown()).render(".docx"),
        )


def _text_style(cells: Iterable[object]) -> str:
    """A column of long texts keeps some width on a phone."""
    return ' class="oc-prose"' if any(len(str(_plain_cell(cell))) > _LONG_TEXT for cell in cells) else ""


def _plain_cell(value: object) -> object:
    match value:
        case Badge(text, _) | WithCode(text):
            return text
        case Captioned(main, below):
            return f"{_plain_cell(main)} ({below})" if _plain_cell(below) else _plain_cell(main)
    return value if isinstance(value, str) or pd.notna([value])[0] else None


def _cell(value: object) -> str:
    match value:
        case Badge(text, tone):
            return f'<span class="oc-badge oc-{tone}">{escape(text)}</span>'
        case Captioned(main, below):
            return f'{_cell(main)}<div class="oc-quiet">{_cell(below)}</div>'
        case WithCode(text):
            return _with_code(text)
        case str():
            return escape(value)
        case int() | float() if pd.notna(value):
            return f"{value:,.0f}"
    return ""


def _with_code(text: str) -> str:
    """Escaped, with what stands between backticks set as a command."""
    parts = escape(text).split("`")
    return "".join(f"<code>{part}</code>" if index % 2 else part for index, part in enumerate(parts))
