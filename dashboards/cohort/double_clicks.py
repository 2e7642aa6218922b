"""A double click changes the cohort once, though a redraw puts another filter under its second click."""

import streamlit as st

_SCRIPT = """
export default function () {
    const once = "[data-filter], [class*='st-key-oc-step-'] button, .st-key-oc-once-add button";
    const listen = (event) => {
        if (event.detail > 1 && event.target.closest(once)) event.stopPropagation();
    };
    window.addEventListener("click", listen, true);
    return () => window.removeEventListener("click", listen, true);
}
"""
_listener = st.components.v2.component("double_clicks", js=_SCRIPT)


def count_once() -> None:
    with st.container(key="oc-hidden-double-clicks"):
        _listener(key="double_clicks")
