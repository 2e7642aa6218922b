"""Reasons to read a survival comparison with care."""

from collections.abc import Iterator

import duckdb
import pandas as pd

from oncohort.analytics.wording import counted, plain

MIN_EVENTS = 10


def cautions(connection: duckdb.DuckDBPyConnection, persons: pd.DataFrame) -> Iterator[str]:
    """One sentence for each thing that is amiss among the persons on the curves."""
    if persons["is_simulated"].nunique() > 1:
        yield "Simulated and real patients are mixed, so the curves describe neither."
    if len(origins := _kinds(persons["time_origin"])) > 1:
        yield f"Time 0 is not the same moment in all these studies: {', '.join(origins)}."
    if len(cancers := _kinds(persons["cancer_type"])) > 1:
        yield f"Several cancer types are pooled: {', '.join(cancers)}."
    yield from _overlaps(connection, set(persons["study_id"]))
    if n_suspects := int(persons["split_group"].dropna().duplicated().sum()):
        yield (
            f"{counted(n_suspects, 'person')} may be counted twice, under different IDs. "
            "The data issues list these suspected duplicates."
        )
    events = persons.groupby("group", observed=True)["event"].sum()
    if few := [f"{group} has {n}" for group, n in events.items() if n < MIN_EVENTS]:
        yield f"Too few events for a reliable interval or test (under {MIN_EVENTS}): {'; '.join(few)}."


def _kinds(codes: pd.Series) -> list[str]:
    sizes = codes.value_counts().sort_index()
    return [f"{plain(str(code)).lower()} ({counted(n, 'person')})" for code, n in sizes.items()]


def _overlaps(connection: duckdb.DuckDBPyConnection, studies: set[str]) -> Iterator[str]:
    query = "select distinct study_id, other_study_id from study_overlaps where study_id < other_study_id"
    for one, other in sorted(connection.execute(query).fetchall()):
        if {one, other} <= studies:
            yield f"{one} and {other} share patients whom their IDs do not link, so some may count twice."
