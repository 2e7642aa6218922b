"""The variables that a visitor has made. The address bar holds them, so that every page lists them."""

import json

import streamlit as st

from oncohort.analytics.cohorts.encoding import decode, encode
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.variables.variable import Variable
from oncohort.dashboards import controls

PARAMETER = "variables"


def bind_to_address() -> None:
    controls.held_in_address(PARAMETER)


def get() -> dict[str, Variable]:
    """By name. None of them if the link is damaged, which `is_damaged` tells."""
    try:
        made = {
            name: decode(each) for name, each in json.loads(st.session_state.get(PARAMETER) or "{}").items()
        }
    except (OncohortError, ValueError, AttributeError, RecursionError):
        return {}
    return {name: each for name, each in made.items() if isinstance(each, Variable)}


def is_damaged() -> bool:
    return bool(st.session_state.get(PARAMETER)) and not get()


def change(made: dict[str, Variable]) -> None:
    """Call it from a widget's callback."""
    stored = {name: encode(variable) for name, variable in made.items()}
    st.session_state[PARAMETER] = json.dumps(stored, separators=(",", ":")) if made else ""
