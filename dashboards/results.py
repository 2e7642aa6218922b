"""Pieces that the pages of statistics share."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import pandas as pd
import streamlit as st

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.variables.reading import Reading
from oncohort.dashboards import elements

#: A page shows this many rows of a family of tests. Its CSV file has them all.
MOST_ROWS = 100


@contextmanager
def explained(heading: str) -> Iterator[None]:
    """A choice that cannot be computed says why, and leaves the rest of the page as it is."""
    try:
        yield
    except OncohortError as error:
        elements.empty_state(heading, str(error))


def control_row() -> st.delta_generator.DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="bottom")


def worded_table(
    name: str, rows: pd.DataFrame | elements.Columns, data: pd.DataFrame | None = None, n_labels: int = 1
) -> None:
    """A table whose first columns are labels, and the rest figures."""
    elements.table(name, dict(rows.items()), numeric=list(rows)[n_labels:], data=data)


def who_is_counted(first: str, exclusions: Mapping[str, int], last: str, n_left: int) -> None:
    steps = [
        (first, n_left + sum(exclusions.values())),
        *((why, -n) for why, n in exclusions.items()),
        (last, n_left),
    ]
    worded_table("Who is counted", pd.DataFrame(steps, columns=["Who is counted", "Number"]))


def overlaps(split: Reading | None) -> None:
    if split and split.overlaps:
        rows = [(" and ".join(names), n) for names, n in split.overlaps.items()]
        worded_table("Overlap", pd.DataFrame(rows, columns=["In several cohorts", "Persons"]))


def first_rows_note(n_rows: int) -> str:
    if n_rows <= MOST_ROWS:
        return ""
    return f" The table shows the first {MOST_ROWS}, and its CSV file all {n_rows:,}."
