"""The answers to a model's queries, for patients who are not in the warehouse."""

import pandas as pd

from oncohort.analytics.cohorts.oql.parser import merged


def stated_answers(cells: pd.DataFrame, query: str) -> pd.DataFrame:
    """The cells of a column that is named as the query is, or by its label."""
    names = {_key(query), _key(merged(query).label)}
    return cells[cells["attribute"].map(_key).isin(names)]


def _key(name: str) -> str:
    return "".join(name.upper().split())
