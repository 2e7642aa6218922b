"""What keeps a page's choices."""

from typing import Any

import streamlit as st


def kept(key: str) -> dict[str, Any]:
    """A widget's arguments for keeping its value in the address bar, under this key, and across pages."""
    return {"key": key, "bind": "query-params"}


def held_in_address(parameter: str) -> str:
    """The text of a hidden box, which Streamlit keeps in the address through links and history.

    A callback changes it through `st.session_state[parameter]`.
    """
    with st.container(key=f"oc-hidden-{parameter}"):
        return st.text_area("Held in the address", key=parameter, bind="query-params") or ""
