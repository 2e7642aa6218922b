"""Charts and tables as files. Nothing here uses the network."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeAlias

import altair as alt
import pandas as pd
import vl_convert

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.text.spreadsheets import safe_cell

#: An Altair chart, or its Vega-Lite specification.
Chart: TypeAlias = alt.TopLevelMixin | dict[str, Any]
#: The width in pixels of an exported chart that would otherwise fill the page.
WIDTH = 640
PIXELS_PER_INCH = 300
_POINTS_PER_MM = 72 / 25.4
_SIZE = re.compile(r'width="([\d.]+)" height="([\d.]+)"')


def to_svg(chart: Chart, *, width_mm: float | None = None) -> str:
    """The chart as SVG, dark on white. Its labels stay editable text.

    `width_mm` scales the whole of it to a journal's column, here as for PNG and PDF.
    """
    svg = vl_convert.vegalite_to_svg(_specification(chart), allowed_base_urls=[])
    if width_mm is None:
        return svg
    width, height = svg_size(svg)
    scale = _scale(svg, width_mm)
    return _SIZE.sub(f'width="{width * scale:.2f}pt" height="{height * scale:.2f}pt"', svg, count=1)


def to_png(chart: Chart, *, width_mm: float | None = None) -> bytes:
    svg = to_svg(chart)
    return svg_to_png(svg, _scale(svg, width_mm))


def to_pdf(chart: Chart, *, width_mm: float | None = None) -> bytes:
    """One page of the chart's own size, as vectors, with its font embedded."""
    svg = to_svg(chart)
    return svg_to_pdf(svg, _scale(svg, width_mm))


def svg_to_png(svg: str, scale: float = 1) -> bytes:
    return vl_convert.svg_to_png(svg, scale=scale, ppi=PIXELS_PER_INCH)


def svg_to_pdf(svg: str, scale: float = 1) -> bytes:
    width, height = svg_size(svg)
    return vl_convert.svg_to_pdf(
        _SIZE.sub(f'width="{width * scale}" height="{height * scale}"', svg, count=1)
    )


def svg_size(svg: str) -> tuple[float, float]:
    """In pixels, each of which is a point in PNG and PDF."""
    width, height = next(_SIZE.finditer(svg)).groups()
    return float(width), float(height)


def rows_of(table: pd.DataFrame) -> Iterator[Sequence[object]]:
    """The headings and then the rows, without the index, and with None for what is missing."""
    yield list(table.columns)
    yield from table.astype(object).where(table.notna(), None).itertuples(index=False, name=None)


def to_csv(table: pd.DataFrame) -> str:
    """The table as CSV, without its index, and safe to open in a spreadsheet."""
    return rows_to_csv(rows_of(table))


def to_xlsx(table: pd.DataFrame) -> bytes:
    """The table as an Excel workbook, without its index. No text in it is a formula."""
    from oncohort.analytics.files.workbook import to_workbook

    return to_workbook({"Table": rows_of(table)})


def rows_to_csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(safe_cell, row) for row in rows)
    return text.getvalue()


#: How a chart is written, by the ending of the file's name.
CHART_FORMATS: dict[str, Callable[..., str | bytes]] = {".svg": to_svg, ".png": to_png, ".pdf": to_pdf}


def _scale(svg: str, width_mm: float | None) -> float:
    if width_mm is None:
        return 1
    if not (isinstance(width_mm, int | float) and 20 <= width_mm <= 1000):
        raise OncohortError(f"`width_mm` must be a number from 20 to 1000, not {width_mm!r}.")
    return width_mm * _POINTS_PER_MM / svg_size(svg)[0]


def _specification(chart: Chart) -> dict[str, Any]:
    with alt.data_transformers.enable("default", max_rows=None):
        specification = chart if isinstance(chart, dict) else chart.to_dict()
    sized = _sized(specification) | {"background": "white"}
    if "mark" in sized or "layer" in sized:
        sized.setdefault("width", WIDTH)
    return sized


def _sized(view: dict[str, Any]) -> dict[str, Any]:
    view = view | {"width": WIDTH} if view.get("width") == "container" else view
    return view | {key: list(map(_sized, view[key])) for key in ("layer", "vconcat") if key in view}
