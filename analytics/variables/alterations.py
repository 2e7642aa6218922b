"""A query in the Onco Query Language, as a variable."""

from dataclasses import dataclass
from typing import Any

import duckdb
import pandas as pd

from oncohort.analytics.cohorts import Alterations, Filter
from oncohort.analytics.cohorts.oql.cautions import (
    REASONS,
    absent_kind_cautions,
    coverage_cautions,
    driver_note,
)
from oncohort.analytics.cohorts.oql.names import genes_of
from oncohort.analytics.cohorts.oql.status import GAPS, status_sql
from oncohort.analytics.variables.grouping import by_label
from oncohort.analytics.variables.reading import Reading, look_up
from oncohort.analytics.variables.variable import Variable

ALTERED, UNALTERED = "Altered", "Unaltered"


@dataclass(frozen=True)
class ByAlterations(Variable):
    """Altered against unaltered in the index sample, as the filter `Alterations` has them."""

    query: str
    partial: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        self.as_filter()

    @property
    def genes(self) -> tuple[str, ...]:
        return self.as_filter().genes

    def read(self, connection: duckdb.DuckDBPyConnection, records: pd.DataFrame) -> Reading:
        track = self.as_filter().track
        (genes,) = genes_of(connection, [track])
        query = f"select position, is_altered, gap from ({status_sql([track], 'persons', 'position')})"
        found = look_up(connection, records, query, []).astype({"is_altered": "boolean", "gap": "Int64"})
        sizes = found.value_counts(dropna=False).reset_index().astype(object)
        counts = {(state, gap): n for state, gap, n in sizes.where(sizes.notna(), None).to_numpy()}
        studies = records["study_id"][records["is_sequenced"].isin([True])].unique()
        method = "Altered means that the index sample has one of the query's alterations."
        return Reading(
            track.label,
            by_label(found["is_altered"], {False: UNALTERED, True: ALTERED}),
            why_missing=found["gap"].map(
                {at: f"{track.label}: {REASONS[gap]}" for at, gap in enumerate(GAPS)}
            ),
            method=f"{method} {driver_note(connection)}" if track.uses_drivers else method,
            warnings=(
                *coverage_cautions(track, counts, len(genes)),
                *absent_kind_cautions(connection, f"'{track.label}'", [track], studies),
            ),
            genes=tuple(genes),
            aliases={"false": UNALTERED, "true": ALTERED},
            stored=found["is_altered"],
        )

    def describe(self) -> str:
        return self.as_filter().track.label

    def as_filter(self) -> Alterations:
        return Alterations(self.query, self.partial)

    def is_in(self, *levels: Any) -> Filter:
        if levels == (True,):
            return self.as_filter()
        return ~self.as_filter() if levels == (False,) else super().is_in(*levels)
