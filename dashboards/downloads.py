"""The small download buttons under charts and tables. A file is made only when its button is clicked."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.errors import StreamlitDuplicateElementKey

from oncohort.analytics import exports
from oncohort.analytics.reports.document import FORMATS, Document

_TYPES = {
    "CSV": "text/csv",
    "DOCX": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "HTML": "text/html",
    "PDF": "application/pdf",
    "PNG": "image/png",
    "SQL": "text/plain",
    "SVG": "image/svg+xml",
    "XLSX": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def offer(name: str, **makers: Callable[[], str | bytes]) -> None:
    """One button for each format, as in `offer("Members", CSV=make_text)`."""
    stem = "_".join(re.findall(r"[^\W_]+", name.lower()))[:80] or "oncohort"
    key, row = _new_row(stem)
    with row:
        for kind, make in makers.items():
            st.download_button(
                kind,
                make,
                file_name=f"{stem}.{kind.lower()}",
                mime=_TYPES[kind],
                key=f"{kind}-{key}",
                on_click="ignore",
                type="tertiary",
            )


def offer_chart(name: str, draw: Callable[[], exports.Chart], data: pd.DataFrame | None) -> None:
    """SVG, PNG, PDF and, given `data`, CSV."""
    table = {} if data is None else {"CSV": lambda: exports.to_csv(data)}
    offer(
        name,
        SVG=lambda: exports.to_svg(draw()),
        PNG=lambda: exports.to_png(draw()),
        PDF=lambda: exports.to_pdf(draw()),
        **table,
    )


def offer_table(name: str, data: Callable[[], pd.DataFrame], **others: Callable[[], bytes]) -> None:
    """CSV, Excel and any other formats."""
    offer(name, CSV=lambda: exports.to_csv(data()), XLSX=lambda: exports.to_xlsx(data()), **others)


def offer_document(name: str, make: Callable[[], Document]) -> None:
    """HTML, Word, PDF and Excel."""

    def render(ending: str) -> bytes:
        return make().render(ending)

    offer(name, **{ending[1:].upper(): partial(render, ending) for ending in FORMATS})


def _new_row(stem: str) -> tuple[str, DeltaGenerator]:
    """A row for buttons, with a key that is stable between runs even if two things share a name."""
    key = f"oc-downloads-{stem}"
    while True:
        with suppress(StreamlitDuplicateElementKey):
            return key, st.container(key=key, horizontal=True, horizontal_alignment="right", gap="small")
        key += "_"
