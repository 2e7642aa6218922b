"""The rows of a forest plot, from which a result gets its tidy table, its worded table and its chart."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import pandas as pd

from oncohort.analytics.charts.forest import forest_plot
from oncohort.analytics.charts.style import title
from oncohort.analytics.exploration.effects.outcomes import Outcome, titles
from oncohort.analytics.exploration.result import ESTIMATE_COLUMNS
from oncohort.analytics.text.wording import counted, ratio, small_p
from oncohort.analytics.variables.persons import Persons
from oncohort.analytics.variables.reading import Reading

_COUNTS = ["n", "n_level", "n_events"]
_COMMON = [*ESTIMATE_COLUMNS, "label", "kind", "note", "n_level", "n_events"]


class Forest:
    """A row has a `label` and a `kind`, and either the columns of an estimate or a `note` in their place.

    `n_level` is the number of persons to print, if that is not `n`.
    """

    def __init__(self, rows: Iterable[Mapping[str, Any]]) -> None:
        given = pd.DataFrame(list(rows))
        self.rows = given.reindex(columns=list(dict.fromkeys([*_COMMON, *given])))

    def table(self, *columns: str) -> pd.DataFrame:
        """The rows that have an estimate."""
        names = [*ESTIMATE_COLUMNS, *columns]
        rows = self.rows[self.rows["estimate"].notna()].reindex(columns=names).reset_index(drop=True)
        return rows.astype({name: int for name in _COUNTS if name in names})

    def worded(self, label: str, outcome: Outcome, **more: pd.Series) -> pd.DataFrame:
        """Of the further columns, those that say something."""
        rows = self.rows
        figures = rows[["estimate", "lower", "upper"]].to_numpy(dtype=float)
        columns = {
            label: rows["label"],
            "Persons": rows["n_level"].fillna(rows["n"]).map(_count),
            "Events": rows["n_events"].map(_count),
            f"{outcome.ratio} (95% CI)": [
                ratio(*each) or (note if isinstance(note, str) else "")
                for each, note in zip(figures, rows["note"], strict=True)
            ],
            "p": self.p_values("p_value"),
        }
        return pd.DataFrame(columns | {name: cells for name, cells in more.items() if (cells != "").any()})

    def p_values(self, column: str) -> pd.Series:
        return self.rows.reindex(columns=[column])[column].astype(float).map(small_p)

    def parts(
        self, name: str, worded: pd.DataFrame, outcome: Outcome, persons: Persons, *notes: str | None
    ) -> dict[str, Any]:
        """What a `Result` takes, but for its table, methods and warnings."""
        records = persons.records
        is_simulated = bool(records["is_simulated"].any())
        counts = f"{counted(len(records), 'person')}, {counted(int(records['event'].sum()), 'event')}"
        heading = title(name, counts, *notes, *outcome.notes, is_simulated=is_simulated)
        return {
            "title": name,
            "worded": worded,
            "draw": partial(forest_plot, self.rows, worded, heading, outcome.axis),
            "n_persons": len(records),
            "is_simulated": is_simulated,
            "exclusions": persons.exclusions,
        }


def per_unit(reading: Reading) -> str:
    """What a number's ratio is for."""
    return f"+1 {reading.unit.removesuffix('s')}".strip()


def stratified_by(strata: list[Reading]) -> str | None:
    return f"stratified by {titles(strata)}" if strata else None


def _count(n: float) -> str:
    return "" if pd.isna(n) else f"{int(n):,}"
