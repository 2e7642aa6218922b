"""Controls that keep a page's choices in its address."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

import streamlit as st

from oncohort.analytics.text.wording import plain, some_of
from oncohort.dashboards import elements

T = TypeVar("T")


def kept(key: str) -> dict[str, Any]:
    """A widget's arguments for keeping its value in the address bar, under this key, and across pages."""
    return {"key": key, "bind": "query-params"}


@contextmanager
def open_tab(views: Mapping[str, T], key: str) -> Iterator[T]:
    """Draw a tab for each view, and enter the one that is open. The others are not computed."""
    tabs = zip(st.tabs(list(views), **kept(key)), views.values(), strict=True)
    tab, view = next((tab, view) for tab, view in tabs if tab.open)
    with tab:
        yield view


@contextmanager
def link_checked() -> Iterator[None]:
    """Around a page: name the link's choices that no control took, which Streamlit drops in silence."""
    is_link = "link_checked" not in st.session_state
    asked = {key: st.query_params.get_all(key) for key in st.query_params} if is_link else {}
    st.session_state["link_checked"] = True
    place = st.container(key="oc-link-notes")
    yield
    for key, texts in asked.items():
        if key in st.session_state and (lost := [text for text in texts if not _is_taken(key, text)]):
            choice = f"{key}={some_of(lost)}"
            with place:
                elements.notes([f"This link asks for “{choice}”, which is not on offer. Check the choices."])


def _is_taken(key: str, text: str) -> bool:
    """Streamlit also drops from the address a choice that is the default."""
    if not text or text in st.query_params.get_all(key):
        return True
    value = st.session_state[key]
    with suppress(TypeError, ValueError):
        return float(text) == float(value)
    values = map(str, value if isinstance(value, list) else [value])
    return any(text.lower() in (each.lower(), plain(each).lower()) for each in values)


def held_in_address(parameter: str) -> str:
    """The text of a hidden box, which Streamlit keeps in the address through links and history.

    A callback changes it through `st.session_state[parameter]`.
    """
    if st.session_state.get(parameter) and parameter not in st.query_params:
        # The browser drops it on a change of page before the box is drawn. Setting it puts it back.
        st.session_state[parameter] = st.session_state[parameter]
    with st.container(key=f"oc-hidden-{parameter}"):
        return st.text_area("Held in the address", key=parameter, bind="query-params") or ""
