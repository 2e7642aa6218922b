"""The table that a paper starts with: each group's characteristics, and whether they differ."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import duckdb
import numpy as np
import pandas as pd
from scipy import stats

from oncohort.analytics.comparison.groups import Groups
from oncohort.analytics.stats.group_tests import compare_counts
from oncohort.analytics.stats.multiple_tests import with_q_values
from oncohort.analytics.text.wording import counted
from oncohort.analytics.variables import ByField
from oncohort.analytics.variables.fields import FIELDS
from oncohort.analytics.variables.grouping import MAX_LEVELS, as_levels, in_groups
from oncohort.analytics.variables.reading import Reading
from oncohort.analytics.variables.variable import Variable, as_variable

MEDIAN, UNKNOWN = "Median (IQR)", "Unknown"
QUANTILES = {"median": 0.5, "first_quartile": 0.25, "third_quartile": 0.75}
#: By whether the true figure may be lower, and whether it may be higher.
_SIGNS = {(False, False): "", (False, True): "≥", (True, False): "≤", (True, True): "~"}


class Baseline(NamedTuple):
    #: A row per `characteristic`, `level` and `group`, with `n`. A category has its `share` of those whose
    #: value is known, and a number its `median` and quartiles. `test`, `p` and `q` are the characteristic's.
    #: Where a figure rests on a value such as '>=50', `median_bound` and its like say '≥', '≤' or '~'.
    rows: pd.DataFrame
    warnings: list[str]

    def __repr__(self) -> str:
        n = self.rows["characteristic"].nunique()
        return f"<Baseline table of {counted(n, 'characteristic')}: see .rows>"

    def _repr_html_(self) -> str:
        return self.rows.to_html(index=False, na_rep="", border=0)


def baseline_table(
    connection: duckdb.DuckDBPyConnection, groups: Groups, variables: Iterable[Variable] | None = None
) -> Baseline:
    """Describe and compare the groups by the given variables, or else by every curated field."""
    if variables is None:
        variables = [ByField(column) for column in FIELDS if column in groups.persons]
    readings = (as_variable(variable).read(connection, groups.persons) for variable in variables)
    readings = (as_levels(reading) if reading.is_grade else _with_ungrouped(reading) for reading in readings)
    shown = {
        f"{reading.title}, {reading.unit}" if reading.unit else reading.title: reading
        for reading in readings
        if reading.values.notna().any() and reading.title != groups.split.title
    }
    members = {name: (groups.persons["group"] == name).to_numpy() for name in groups.sizes}
    cells = [{"characteristic": name, **row} for name, each in shown.items() for row in _rows(each, members)]
    figures = ["n", "share", *QUANTILES, *(f"{name}_bound" for name in QUANTILES)]
    rows = pd.DataFrame(cells, columns=["characteristic", "level", "group", *figures])
    tests = pd.DataFrame(
        [(name, *_test(reading, members)) for name, reading in shown.items()],
        columns=["characteristic", "test", "p"],
    )
    warnings = [warning for reading in shown.values() for warning in reading.warnings_about(groups.persons)]
    return Baseline(rows.merge(with_q_values(tests), how="left", on="characteristic"), warnings)


def _with_ungrouped(reading: Reading) -> Reading:
    if reading.ungrouped is None or reading.is_number:
        return reading
    names = sorted(set(reading.ungrouped) - set(reading.levels))
    return replace(reading, values=reading.values.cat.add_categories(names).fillna(reading.ungrouped))


def _rows(reading: Reading, members: dict[str, np.ndarray]) -> Iterator[dict[str, object]]:
    by_group = {group: reading.values[is_member] for group, is_member in members.items()}
    if reading.is_number:
        for group, values in by_group.items():
            figures = _quantiles(values, reading.bounds)
            yield {"level": MEDIAN, "group": group, "n": values.count(), **figures}
    else:
        counts = _counts(reading, members)
        shares = counts / counts.sum()
        for cell in product(counts.index, members):
            yield {"level": cell[0], "group": cell[1], "n": counts.at[cell], "share": shares.at[cell]}
    if reading.values.isna().any():
        yield from ({"level": UNKNOWN, "group": group, "n": v.isna().sum()} for group, v in by_group.items())


def _quantiles(values: pd.Series, bounds: pd.Series | None) -> dict[str, object]:
    """A bound counts at its limit. A quantile that would move if it lay far beyond is itself a bound."""
    signs = pd.Series(bounds, index=values.index, dtype="str")
    lowest = values.mask(signs.isin(["<", "<="]), values.min() - 1)
    highest = values.mask(signs.isin([">", ">="]), values.max() + 1)
    figures: dict[str, object] = {}
    for name, share in QUANTILES.items():
        low, figure, high = (each.quantile(share) for each in (lowest, values, highest))
        figures |= {name: figure, f"{name}_bound": _SIGNS[low < figure, high > figure]}
    return figures


def _counts(reading: Reading, members: dict[str, np.ndarray]) -> pd.DataFrame:
    values = in_groups(reading, most=MAX_LEVELS).values
    counts = pd.DataFrame(
        {group: values[is_member].value_counts(sort=False) for group, is_member in members.items()}
    )
    return counts[counts.any(axis=1)]


def _test(reading: Reading, members: dict[str, np.ndarray]) -> tuple[str, float]:
    if reading.is_number:
        samples = [
            known for is_member in members.values() if len(known := reading.values[is_member].dropna())
        ]
        if len(samples) < 2 or reading.values.nunique() < 2:
            return "", np.nan
        return "Kruskal-Wallis", stats.kruskal(*samples).pvalue
    return compare_counts(_counts(reading, members).to_numpy()) or ("", np.nan)
