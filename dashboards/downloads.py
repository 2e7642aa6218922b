"""The small download buttons under charts and tables. A file is made only when its button is clicked."""

import re
from collections.abc import Callable
from itertools import count

import streamlit as st

_TYPES = {
    "CSV": "text/csv",
    "HTML": "text/html",
    "PNG": "image/png",
    "SQL": "text/plain",
    "SVG": "image/svg+xml",
}
# A page can show two things of one name, and a download button has no state to keep.
_serial = count()


def offer(name: str, **makers: Callable[[], str | bytes]) -> None:
    """One button for each format, as in `offer("Members", CSV=make_text)`."""
    stem = "_".join(re.findall(r"[^\W_]+", name.lower()))[:80] or "oncohort"
    key = f"oc-downloads-{next(_serial)}-{stem}"
    with st.container(key=key, horizontal=True, horizontal_alignment="right", gap="small"):
        for kind, make in makers.items():
            st.download_button(
                kind,
                make,
                file_name=f"{stem}.{kind.lower()}",
                mime=_TYPES[kind],
                key=f"{kind}-{key}",
                on_click="ignore",
                type="tertiary",
                icon=":material/download:",
            )
