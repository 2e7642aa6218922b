"""An editor for read-only SQL, beside the tables that it can query."""

from functools import lru_cache
from uuid import UUID, uuid4

import pandas as pd
import streamlit as st

from oncohort.analytics.cohorts import Cohort, saved_cohorts
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.querying import catalog
from oncohort.analytics.querying.guarded import SECONDS, Answer, run_guarded
from oncohort.analytics.text.wording import counted
from oncohort.dashboards import controls, current_cohort, downloads, elements
from oncohort.dashboards.elements import Captioned, WithCode
from oncohort.dashboards.snapshot import Snapshot

MOST_SHOWN = 5000


def render(snapshot: Snapshot) -> None:
    browser, editor = st.columns([3, 7], gap="medium")
    with browser:
        _tables(snapshot)
    with editor:
        examples = catalog.examples()
        example_box, cohort_box = st.columns(2)
        example_box.selectbox(
            "Worked examples",
            list(examples),
            index=None,
            key="example",
            placeholder="Choose one to run",
            on_change=_copy_example,
            args=[examples],
        )
        with cohort_box:
            cohort = current_cohort.choose(snapshot)
        query = _editor(next(iter(examples.values())))
        if not query.strip():
            elements.empty_state("No query", "Type one, or choose a worked example.")
            return
        saved = tuple(saved_cohorts(snapshot.workspace).values())
        with st.spinner("Running"):
            answer = _answer(snapshot, query, cohort, saved, st.session_state.setdefault("attempt", uuid4()))
        if isinstance(answer, str):
            elements.problem(answer)
        else:
            _result(answer)


def _editor(first_query: str) -> str:
    """The query that was last run. The address holds that one, and not what is still being typed."""
    query = controls.held_in_address("query") or ("" if st.session_state.get("ran_empty") else first_query)
    key = f"oc-editor-{hash(query)}"
    with st.form("editor", border=False):
        st.text_area("Query", query, height=230, key=key)
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.form_submit_button(
                "Run",
                type="primary",
                icon=":material/play_arrow:",
                on_click=_run,
                args=[key],
            )
            elements.caption(
                f"DuckDB's SQL, read-only, for up to {SECONDS} seconds. Ctrl+Enter runs it. "
                "The view `current_cohort` has a row for each person of the cohort."
            )
    return query


def _run(editor: str) -> None:
    query = st.session_state[editor]
    st.session_state.update(query=query, ran_empty=not query, attempt=uuid4())


def _copy_example(examples: dict[str, str]) -> None:
    if title := st.session_state["example"]:
        st.session_state["query"] = examples[title]


def _tables(snapshot: Snapshot) -> None:
    tables = snapshot.remembered(catalog.tables)
    name = st.selectbox(
        "Table", list(tables), index=list(tables).index("patient_records"), **controls.kept("table")
    )
    comment, columns = tables[name]
    elements.caption(comment)
    cells = [Captioned(column, WithCode(meaning)) for column, _, meaning in columns]
    elements.table(f"Columns of {name}", {"Column": cells, "Type": [kind for _, kind, _ in columns]})


@lru_cache(maxsize=2)
def _answer(
    snapshot: Snapshot, query: str, cohort: Cohort, saved: tuple[Cohort, ...], attempt: UUID
) -> Answer | str:
    """The answer or the error, kept until the next Run, so that browsing tables reruns no slow query."""
    try:
        return run_guarded(snapshot.workspace, snapshot.release, query, cohort)
    except OncohortError as error:
        return str(error)


def _result(answer: Answer) -> None:
    n_rows = len(answer.rows)
    if answer.is_cut:
        elements.notes(
            [f"The result is cut after {counted(n_rows, 'row')}. `oncohort sql --output` gives all."]
        )
    shown = (
        f"the first {MOST_SHOWN:,} are shown, and the CSV file has the rest" if n_rows > MOST_SHOWN else ""
    )
    elements.lead(counted(n_rows, "row"), shown)
    if answer.columns:
        with st.container(gap=None):
            st.dataframe(answer.table(MOST_SHOWN), hide_index=True, placeholder="NULL")
            downloads.offer_table(
                "Query result", lambda: pd.DataFrame(answer.rows, columns=answer.columns, dtype=object)
            )
