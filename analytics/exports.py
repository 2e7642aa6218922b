"""Charts and tables as files. Nothing here uses the network."""

import csv
import io
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

import altair as alt
import pandas as pd
import vl_convert

from oncohort.analytics.text.spreadsheets import safe_cell

#: An Altair chart, or its Vega-Lite specification.
Chart: TypeAlias = alt.TopLevelMixin | dict[str, Any]
#: The width in pixels of an exported chart that would otherwise fill the page.
WIDTH = 640
PIXELS_PER_INCH = 300


def to_svg(chart: Chart) -> str:
    """The chart as SVG, dark on white. Its labels stay editable text."""
    return vl_convert.vegalite_to_svg(_specification(chart), allowed_base_urls=[])


def to_png(chart: Chart) -> bytes:
    return vl_convert.vegalite_to_png(_specification(chart), ppi=PIXELS_PER_INCH, allowed_base_urls=[])


def to_csv(table: pd.DataFrame) -> str:
    """The table as CSV, without its index, and safe to open in a spreadsheet."""
    cells = table.astype(object).where(table.notna(), None)
    return rows_to_csv([table.columns, *cells.itertuples(index=False, name=None)])


def rows_to_csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(safe_cell, row) for row in rows)
    return text.getvalue()


#: How a table and a chart are written, by the ending of the file's name.
TABLE_FORMATS: dict[str, Callable[[pd.DataFrame], str | bytes]] = {".csv": to_csv}
CHART_FORMATS: dict[str, Callable[[Chart], str | bytes]] = {".svg": to_svg, ".png": to_png}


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
