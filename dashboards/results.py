"""Running an analysis of `explore` for a page, and showing its result."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple, TypeVar, cast

import duckdb
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from oncohort.analytics import exports
from oncohort.analytics.cohorts import Cohort
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.exploration.calls import Call
from oncohort.analytics.exploration.explorer import Exploration
from oncohort.analytics.exploration.result import NobodyLeft, Result
from oncohort.analytics.text.wording import counted
from oncohort.analytics.variables.naming import shortest_form
from oncohort.dashboards import elements, result_buttons
from oncohort.dashboards.snapshot import Snapshot

#: A page shows this many rows of a table. Its files have them all.
MOST_ROWS = 100
_LAST = "last_result"
_Result = TypeVar("_Result", bound=Result)


class Places(NamedTuple):
    """Where a page can add to a result."""

    under_chart: DeltaGenerator
    #: Beside the chart, above the counts.
    aside: DeltaGenerator


def compute(
    snapshot: Snapshot, cohort: Cohort, method: Callable[..., _Result], /, **arguments: Any
) -> _Result:
    """Call a method of `Exploration` as a person would write it: with names, and without the defaults."""
    parameters = inspect.signature(method).parameters
    given = {
        name: _as_written(snapshot.connection, value)
        for name, value in arguments.items()
        if value not in ([], {}) and value != parameters[name].default
    }
    return cast(_Result, run(snapshot, Call(cohort, method.__name__, given)))


def run(snapshot: Snapshot, call: Call) -> Result:
    """A visitor's last result is kept, so that a click that changes no argument computes nothing."""
    key = snapshot.identity, call
    if st.session_state.get(_LAST, [None])[0] != key:
        everyone = Exploration(snapshot.connection, workspace=snapshot.workspace)
        st.session_state[_LAST] = key, everyone.run(call)
    return cast(Result, st.session_state[_LAST][1])


def _as_written(connection: duckdb.DuckDBPyConnection, value: Any) -> Any:
    if isinstance(value, list):
        return [_as_written(connection, item) for item in value]
    return shortest_form(connection, value)


def show(
    snapshot: Snapshot,
    result: Result,
    *,
    chart: tuple[str, exports.Chart | None] | None = None,
    chart_data: pd.DataFrame | None = None,
    table: str | None = "",
    layout: Literal["beside", "wide"] = "beside",
) -> Places:
    """A result with its warnings, counts, methods, downloads, Python and Save button.

    Args:
        snapshot: The release that it is of.
        result: From `compute`.
        chart: A name and a chart in place of the result's own.
        chart_data: What the chart's CSV file holds, if that is not the table.
        table: The table's name, by default the result's title. None leaves the table out.
        layout: Whether the chart, or without one the table, has the counts beside it, or the whole width.
    """
    with control_row():
        simulated = ", simulated data" if result.is_simulated else ""
        elements.lead(result.title, f"{counted(result.n_persons, 'person')}{simulated}")
        result_buttons.show(snapshot, result)
    name, figure = chart or (result.title, result.chart)
    top = st.container()
    main, aside = st.columns([2, 1], gap="medium")
    is_table_on_top = layout == "wide" and figure is None
    with top if is_table_on_top else aside:
        elements.notes(result.warnings)
    with top if layout == "wide" else main:
        if figure is not None:
            elements.chart(name, figure, data=chart_data)
    with top if is_table_on_top else main:
        under_chart = st.container()
        if table is not None:
            _table(table or result.title, result)
    with aside:
        places = Places(under_chart, st.container())
        _overlaps(result.overlaps)
        _who_is_counted(result)
    with main if is_table_on_top else aside:
        elements.caption(f"Methods. {' '.join(result.methods)}")
    return places


@contextmanager
def explained(heading: str) -> Iterator[None]:
    """A choice that cannot be computed says why, and leaves the rest of the page as it is."""
    try:
        yield
    except NobodyLeft as error:
        elements.empty_state(heading, f"{error} Choose what these persons have, or another cohort.")
    except OncohortError as error:
        elements.empty_state(heading, str(error))


def control_row() -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="bottom")


def worded_table(name: str, rows: pd.DataFrame, data: pd.DataFrame | None = None) -> None:
    """Columns of figures align right. The first column holds labels."""
    numeric = [heading for heading, cells in list(rows.items())[1:] if _holds_figures(cells)]
    elements.table(name, dict(rows.items()), numeric=numeric, data=data)


def _holds_figures(cells: pd.Series) -> bool:
    texts = cells.dropna().map(lambda cell: getattr(cell, "main", cell)).astype("str")
    return bool(texts[texts != ""].str.match(r"[-+<≤≥~ ]*\d|not |reference|past ").mean() > 0.5)


def _table(name: str, result: Result) -> None:
    rows = result.table if result.worded is None else result.worded
    if rows.empty:
        return
    with st.container(key="oc-whole" if result.chart is None else None):
        worded_table(name, rows.head(MOST_ROWS), result.table)
    if len(rows) > MOST_ROWS:
        elements.caption(f"The table shows the first {MOST_ROWS} rows, and its CSV file all {len(rows):,}.")


def _who_is_counted(result: Result) -> None:
    steps = [
        ("Persons in the cohort", result.n_persons + sum(result.exclusions.values())),
        *((why, -n) for why, n in result.exclusions.items()),
        ("Persons in the result", result.n_persons),
    ]
    worded_table("Who is counted", pd.DataFrame(steps, columns=["Who is counted", "Number"]))


def _overlaps(overlaps: Mapping[tuple[str, ...], int]) -> None:
    if rows := [(" and ".join(names), n) for names, n in overlaps.items()]:
        worded_table("Overlap", pd.DataFrame(rows, columns=["In several cohorts", "Persons"]))
