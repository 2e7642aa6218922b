"""Choosing how survival curves are drawn."""

from typing import Any

import streamlit as st

from oncohort.dashboards.controls import kept


def choose_figure() -> dict[str, Any]:
    """The options of `CurveStyle` that differ from its defaults."""
    in_order = "One for each group, in order, with semicolons between"
    with st.popover("Figure", icon=":material/palette:"):
        options = {
            "hazard_ratios": st.toggle("Print the hazard ratios", **kept("print_ratios")),
            "max_months": st.number_input("Time limit (months)", 1, 1200, None, **kept("limit")),
            "tick_months": st.number_input("Months between ticks", 1, 600, None, **kept("ticks")),
            "title": st.text_input("Figure title", **kept("figure_title")),
            "x_label": st.text_input("Time axis", **kept("x_label")),
            "y_label": st.text_input("Survival axis", **kept("y_label")),
            "labels": _items(st.text_input("Group labels", placeholder=in_order, **kept("labels"))),
            "colours": _items(st.text_input("Colours", placeholder="navy; #D55E00", **kept("colours"))),
            "width": st.number_input("Width in files (pixels)", 200, 2000, None, 20, **kept("width")),
            "height": st.number_input("Height (pixels)", 100, 2000, None, 20, **kept("height")),
        }
    has_bands = st.toggle("95% confidence bands", value=True, **kept("bands"))
    return {name: value for name, value in options.items() if value} | (
        {} if has_bands else {"intervals": False}
    )


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(";") if item.strip()]
