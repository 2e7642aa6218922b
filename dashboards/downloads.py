"""The small download buttons under charts and tables. A file is made only when its button is clicked."""

import re
from collections.abc import Callable
from contextlib import suppress

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.errors import StreamlitDuplicateElementKey

from oncohort.analytics import exports

_TYPES = {
    "CSV": "text/csv",
    "HTML": "text/html",
    "PNG": "image/png",
    "SQL": "text/plain",
    "SVG": "image/svg+xml",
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
    """SVG, PNG and, given `data`, CSV."""
    table = {} if data is None else {"CSV": lambda: exports.to_csv(data)}
    offer(name, SVG=lambda: exports.to_svg(draw()), PNG=lambda: exports.to_png(draw()), **table)


def _new_row(stem: str) -> tuple[str, DeltaGenerator]:
    """A row for buttons, with a key that is stable between runs even if two things share a name."""
    key = f"oc-downloads-{stem}"
    while True:
        with suppress(StreamlitDuplicateElementKey):
            return key, st.container(key=key, horizontal=True, horizontal_alignment="right", gap="small")
        key += "_"
