"""Controls that keep a page's choices in its address."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

import streamlit as st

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


def held_in_address(parameter: str) -> str:
    """The text of a hidden box, which Streamlit keeps in the address through links and history.

    A callback changes it through `st.session_state[parameter]`.
    """
    with st.container(key=f"oc-hidden-{parameter}"):
        return st.text_area("Held in the address", key=parameter, bind="query-params") or ""
