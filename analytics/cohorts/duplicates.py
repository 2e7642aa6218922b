"""Which studies may share patients without anyone being able to tell."""

from collections.abc import Iterable, Iterator

import duckdb
import pandas as pd

from oncohort.analytics.text.wording import counted

_MOST_PAIRS_NAMED = 10

NOT_RECORDED = (
    "This release does not record which studies were checked for shared patients, so a person may count "
    "twice. A refresh checks them."
)


def study_pairs(connection: duckdb.DuckDBPyConnection) -> pd.DataFrame | None:
    """The `study_pairs` table, or None for a release from before it was published."""
    # Without the table, DuckDB would try to read this function, which has its name.
    if not connection.execute("from information_schema.tables where table_name = 'study_pairs'").fetchall():
        return None
    return connection.execute("from study_pairs order by study_id, other_study_id").df()


def among(pairs: pd.DataFrame, studies: Iterable[str]) -> pd.DataFrame:
    """The rows of a table of study pairs in which both are among `studies`."""
    return pairs[pairs[["study_id", "other_study_id"]].isin(set(studies)).all(axis="columns")]


def unchecked_cautions(connection: duckdb.DuckDBPyConnection, studies: Iterable[str]) -> Iterator[str]:
    """A sentence that names the pairs of these studies that cannot be checked, if there are any."""
    studies = set(studies)
    if len(studies) < 2:
        return
    if (pairs := study_pairs(connection)) is None:
        yield NOT_RECORDED
        return
    unchecked = among(pairs[pairs["checked_by"].isna()], studies)
    names = list(unchecked["study_id"] + " and " + unchecked["other_study_id"])
    if len(names) > _MOST_PAIRS_NAMED:
        names[_MOST_PAIRS_NAMED:] = [f"{counted(len(names) - _MOST_PAIRS_NAMED, 'more pair')} in study_pairs"]
    if names:
        yield (
            "These studies cannot be checked for shared patients, so a person may count twice: "
            f"{'; '.join(names)}."
        )
