"""The cohort that every page is about. The address bar holds it: by name if it is saved, else whole."""

import re

import streamlit as st

from oncohort.analytics.cohorts import Cohort, Field, Filter, cohort_flow, load_cohort, saved_cohorts
from oncohort.analytics.cohorts.encoding import from_token, to_token
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.text.wording import counted
from oncohort.dashboards import controls, elements
from oncohort.dashboards.snapshot import Snapshot

PARAMETER = "cohort"
#: What the address becomes in the next run, as a widget cannot be changed once it is drawn.
_NEXT = "next_cohort"
#: The saved cohort that was last open, of which the current one may be an edit.
_ORIGINAL = "original_cohort"
#: No saved name starts with it.
_UNSAVED = "~"
#: Servers refuse a much longer address.
LONGEST_LINK = 30_000
_TOO_LONG = f"{_UNSAVED}too-long-for-a-link"


def bind_to_address() -> None:
    """The frame of all pages calls this, so that the cohort goes along from one page to the next."""
    if _NEXT in st.session_state:
        st.session_state[PARAMETER] = st.session_state.pop(_NEXT)
    controls.held_in_address(PARAMETER)


def get(snapshot: Snapshot) -> tuple[Cohort, list[str]]:
    """The cohort; or everyone, with the reason why the address cannot be followed."""
    try:
        return _addressed(snapshot), []
    except OncohortError as error:
        return Cohort(), [f"{error} This page shows everyone instead."]


def _addressed(snapshot: Snapshot) -> Cohort:
    text = address()
    if text == _TOO_LONG:
        if _TOO_LONG not in st.session_state:
            raise OncohortError("This cohort was too long for a link. Save it, and share that link.")
        return Cohort(st.session_state[_TOO_LONG])
    if text.startswith(_UNSAVED):
        # Without a name, which would pass these persons off as a saved cohort's.
        return Cohort(from_token(text.removeprefix(_UNSAVED)).steps)
    cohort = load_cohort(text, snapshot.workspace) if text else Cohort()
    st.session_state[_ORIGINAL] = cohort
    return cohort


def original() -> Cohort:
    """The saved cohort that the current one is, or was edited from. Else everyone."""
    cohort: Cohort = st.session_state.get(_ORIGINAL, Cohort())
    return cohort


def address() -> str:
    """What a link holds under `PARAMETER` to keep the current cohort."""
    return st.session_state.get(PARAMETER) or ""


def describe(snapshot: Snapshot, step: Filter) -> str:
    """A filter in words, with its studies named as the page names them."""
    fields = [found for found in step.walk() if isinstance(found, Field) and found.name == "study_id"]
    labels = {study: snapshot.study_label(study) for field in fields for study in field.one_of}
    return re.sub(r"[\w.-]+", lambda word: labels.get(word[0], word[0]), step.describe())


def change(cohort: Cohort) -> None:
    """Make this the current cohort. Call it from a widget's callback, or before `st.rerun`."""
    token = to_token(Cohort(cohort.steps))
    if len(token) > LONGEST_LINK:
        st.session_state[_TOO_LONG] = cohort.steps
        st.session_state[_NEXT] = _TOO_LONG
    else:
        st.session_state[_NEXT] = f"{_UNSAVED}{token}" if cohort.steps else ""


def open_saved(name: str) -> None:
    """Like `change`, for a saved cohort. The empty name stands for everyone."""
    st.session_state[_NEXT] = name


def saved_name() -> str | None:
    """The current cohort's name, if it is a saved one and unchanged."""
    text = st.session_state.get(PARAMETER) or _UNSAVED
    return None if text.startswith(_UNSAVED) else str(text)


def choose(snapshot: Snapshot) -> Cohort:
    """A box of the saved cohorts. A link that cannot be read shows why, and then everyone."""
    cohort, problems = get(snapshot)
    elements.notes(problems)
    chosen = (cohort.name if saved_name() else address()) if cohort != Cohort() else ""
    labels = {"": "Everyone"} | {name: name for name in saved_cohorts(snapshot.workspace)}
    labels.setdefault(chosen, "Unsaved cohort")
    st.session_state["cohort_box"] = chosen
    st.selectbox(
        "Cohort",
        list(labels),
        format_func=labels.__getitem__,
        key="cohort_box",
        on_change=lambda: open_saved(st.session_state["cohort_box"]),
    )
    return cohort


def header(snapshot: Snapshot) -> Cohort | None:
    """The top of a page about the current cohort. None, after saying why, if there is nobody to show."""
    box, words = st.columns([3, 7], vertical_alignment="bottom")
    with box:
        cohort = choose(snapshot)
    n_persons = snapshot.remembered(cohort_flow, cohort)[-1].n_left
    with words:
        filters = "; ".join(describe(snapshot, step) for step in cohort.steps)
        elements.lead(
            counted(n_persons, "person"), filters or "Add filters on the Cohort page to narrow it down."
        )
    if not n_persons:
        elements.empty_state(
            "Nobody is in this cohort", "Remove a filter on the Cohort page, or choose another."
        )
        return None
    return cohort
