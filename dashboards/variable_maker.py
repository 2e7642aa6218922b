"""Making a variable of another: cut, logged, recoded, with a reference level, or crossed."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from oncohort.analytics.cohorts import Cohort
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.variables import Crossed, choices
from oncohort.analytics.variables.variable import Variable
from oncohort.dashboards import elements, made_variables, variable_controls
from oncohort.dashboards.snapshot import Snapshot

MOST_RECODED = 60
_LOGGED, _LOGGED_PLUS_1 = "Not cut, as log2", "Not cut, as log2 of it plus 1"


def popover(snapshot: Snapshot, cohort: Cohort) -> None:
    if made_variables.is_damaged():
        elements.notes(["The variables in this link are cut short or damaged. Ask for the whole link."])
    with st.popover("New variable", icon=":material/function:"), st.container(width=420):
        _list_made()
        try:
            _form(snapshot, cohort)
        except OncohortError as error:
            elements.notes([str(error)])


def _list_made() -> None:
    made = made_variables.get()
    for name in made:
        with st.container(horizontal=True, vertical_alignment="center"):
            elements.lead(name, "is in every list of variables")
            others = {other: each for other, each in made.items() if other != name}
            st.button("Forget", f"forget {name}", on_click=made_variables.change, args=(others,))


def _form(snapshot: Snapshot, cohort: Cohort) -> None:
    source = variable_controls.choose_variable(snapshot, "Start from", key="maker_source")
    if source is None:
        elements.caption("Cut a number, take its logarithm, rename or merge levels, or choose a reference.")
        return

    def keyed(name: str) -> dict[str, Any]:
        return {"key": f"maker {source!r} {name}"}

    levels = snapshot.remembered(choices.levels, cohort, source)
    variable = _of_number(snapshot, source, keyed) if levels is None else _of_levels(source, levels, keyed)
    second = variable_controls.choose_variable(snapshot, "Cross with", **keyed("crossed"))
    variable = Crossed(variable, second) if second else variable
    st.text_input("Call it", placeholder=_default_name(variable), max_chars=60, key="maker_name")
    st.button("Add variable", type="primary", on_click=_add, args=(variable,))


def _of_number(snapshot: Snapshot, number: Variable, keyed: Callable[[str], dict[str, Any]]) -> Variable:
    how = st.selectbox("Cut it at", [*variable_controls.CUTS, _LOGGED, _LOGGED_PLUS_1], **keyed("cut"))
    if how in (_LOGGED, _LOGGED_PLUS_1):
        return number.log(plus=int(how == _LOGGED_PLUS_1))
    groups = variable_controls.cut_as(snapshot, number, how, keyed)
    is_lowest = st.selectbox("Reference group", ["Lowest", "Highest"], **keyed("end")) == "Lowest"
    return groups if is_lowest else groups.against("high")


def _of_levels(variable: Variable, levels: list[str], keyed: Callable[[str], dict[str, Any]]) -> Variable:
    names: dict[str, str | None] = {level: level for level in levels}
    if len(levels) > MOST_RECODED:
        elements.caption(f"It has {len(levels):,} levels, and this form recodes at most {MOST_RECODED}.")
    else:
        elements.caption("Levels that are given one name are merged. One with no name becomes unknown.")
        for level in levels:
            old, new = st.columns(2, vertical_alignment="center")
            with old:
                elements.caption(level)
            typed = new.text_input("New name", level, label_visibility="collapsed", **keyed(f"level {level}"))
            names[level] = level if typed == level else typed.strip() or None
    if changed := {old: new for old, new in names.items() if new != old}:
        variable = variable.recode(changed)
    kept = list(dict.fromkeys(filter(None, names.values())))
    reference = st.selectbox("Reference level", kept, None, placeholder="The first", **keyed("reference"))
    return variable.against(reference) if reference else variable


def _add(variable: Variable) -> None:
    name = " ".join(st.session_state["maker_name"].split()) or _default_name(variable)
    made_variables.change(made_variables.get() | {name: variable})
    st.session_state["maker_source"], st.session_state["maker_name"] = None, ""


def _default_name(variable: Variable) -> str:
    return f"My {variable.describe()}"
