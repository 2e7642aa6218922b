"""Persons by genes, sorted so that shared and exclusive alterations show."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import duckdb
import numpy as np
import pandas as pd

from oncohort.analytics.cohorts import Cohort
from oncohort.analytics.cohorts.oql.cautions import REASONS, absent_kind_cautions, driver_note
from oncohort.analytics.cohorts.oql.names import NEEDS_REFRESH, can_answer
from oncohort.analytics.cohorts.oql.status import GAPS
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.genomics.cells import NO_GAP, Answers, drawn_alterations, read_answers
from oncohort.analytics.genomics.effects import EFFECTS
from oncohort.analytics.genomics.matrix import mutation_matrix
from oncohort.analytics.genomics.rows import Row, choose_rows, in_pathways
from oncohort.analytics.text.display import Shown
from oncohort.analytics.text.wording import counted, some_of
from oncohort.analytics.variables.grouping import in_groups
from oncohort.analytics.variables.persons import EVERYONE, pooling_cautions, sequenced_persons
from oncohort.analytics.variables.reading import Reading
from oncohort.analytics.variables.variable import Variable, as_variable

MAX_COLUMNS = 1000
PROFILED, PARTLY_PROFILED, NOT_PROFILED = "Profiled", "Partly profiled", "Not profiled"


@dataclass(frozen=True, eq=False, repr=False)
class Oncoprint(Shown):
    """The result of `oncoprint`."""

    #: A row each, from the top: `name`, `pathway`, and among all the persons `n_altered` (of any kind drawn),
    #: `n_driver` and `n_profiled`.
    rows: pd.DataFrame
    #: Mutations alone, in the rows that are a gene: `gene`, `n_mutated` and `n_profiled`.
    genes: pd.DataFrame
    #: A row of `patient_records` per column drawn, from the left. The index is the column's number.
    columns: pd.DataFrame
    #: Columns by rows: 'Profiled' for all that the row asks, 'Partly profiled' or 'Not profiled'.
    coverage: pd.DataFrame
    #: Columns by the rows that are a gene: whether the assay would show a mutation.
    is_profiled: pd.DataFrame
    #: `column`, `gene` (the row's name), `alteration`, `detail` and `is_driver`.
    alterations: pd.DataFrame
    #: On the index of `columns`.
    tracks: list[Reading]
    #: More than there are columns, if only an evenly spaced selection is drawn.
    n_persons: int
    is_simulated: bool
    exclusions: dict[str, int]
    warnings: list[str]
    #: The references that tell drivers from the rest; empty for a release that has none.
    method: str

    def table(self) -> pd.DataFrame:
        """What is drawn: a row per person, with each track, each row, and whether that has a driver."""
        cells, found = self.coverage.replace({PROFILED: "Unaltered"}), self.alterations
        for gene, is_profiled in self.is_profiled.items():
            cells[gene] = np.where(is_profiled, "Wild type", NOT_PROFILED)
        named = found["alteration"] + (" " + found["detail"].astype("str")).fillna("")
        found = found.assign(text=named, is_mutation=found["alteration"].isin(EFFECTS))
        drivers = {}
        for name in cells:
            own = found[found["gene"] == name].sort_values("is_mutation", ascending=False, kind="stable")
            by_person = own.groupby("column")
            text = by_person["text"].agg("; ".join).astype("str")
            if name in self.is_profiled:
                # A gene's cell always says whether it is mutated.
                text = text.where(by_person["is_mutation"].any(), cells[name][text.index] + "; " + text)
            cells[name] = text.reindex(cells.index).fillna(cells[name])
            has_driver = pd.Series(cells.index.isin(own["column"][own["is_driver"]]), dtype="boolean")
            drivers[f"{name} driver"] = has_driver.where(has_driver | (self.coverage[name] == PROFILED))
        tracks = [track.values.rename(track.title) for track in self.tracks]
        keys = self.columns[["study_id", "patient_id", "sample_id"]]
        return pd.concat([keys, *tracks, cells, pd.DataFrame(drivers if self.method else {})], axis=1)

    def _heading(self) -> str:
        return f"Oncoprint: {counted(self.n_persons, 'person')}"

    def _rows(self) -> pd.DataFrame:
        return self.rows


def oncoprint(
    connection: duckdb.DuckDBPyConnection,
    genes: Sequence[str] | None = None,
    *,
    cohort: Cohort = EVERYONE,
    tracks: Iterable[Variable] = (),
    sort_by_track: bool = False,
    max_columns: int = MAX_COLUMNS,
    by_pathway: bool | None = None,
    partial: bool = False,
) -> Oncoprint:
    """The alterations of each sequenced person's index sample.

    Args:
        connection: From `connect()`.
        genes: From the top: genes, gene sets or queries. By default the genes that most often have a driver.
        cohort: By default everyone.
        tracks: Variables to show above the genes.
        sort_by_track: Whether the first track orders the persons before the genes do.
        max_columns: Of more persons than this, evenly spaced ones are drawn. Frequencies still count all.
        by_pathway: Whether to group the rows by pathway. By default, only if no genes are named.
        partial: Whether percentages also count those who were profiled for only part of a row.
    """
    if max_columns < 1:
        raise OncohortError("An oncoprint needs at least one column.")
    has_drivers = can_answer(connection)
    if by_pathway and not has_drivers:
        raise OncohortError(NEEDS_REFRESH)
    tracks = list(map(as_variable, tracks))
    persons = sequenced_persons(connection, cohort)
    records = persons.records
    rows = choose_rows(connection, records, genes)
    if partial:
        rows = [replace(row, track=replace(row.track, partial=True)) for row in rows]
    if by_pathway or (by_pathway is None and has_drivers and not genes):
        rows = in_pathways(connection, rows)
    answers = read_answers(connection, records, rows)
    matrix = mutation_matrix(connection, records, [row.track.label for row in rows if row.is_gene])
    readings = [track.read(connection, records) for track in tracks]
    readings = [reading if reading.is_number else in_groups(reading) for reading in readings]

    # Drivers lead each row's altered persons. Those who were not profiled gather at the end of each run.
    ranks = 2 - answers.is_altered.astype(np.int8) - answers.has_driver
    keys = [*ranks.T, *~answers.is_known.T, matrix.assay]
    if sort_by_track and readings:
        first = readings[0].values
        keys.insert(0, -first if readings[0].is_number else first.cat.codes.where(first.notna()))
    order = np.lexsort(keys[::-1])
    drawn = order[np.linspace(0, len(order) - 1, min(len(order), max_columns)).round().astype(int)]
    columns = records.iloc[drawn].reset_index(drop=True)
    studies = records["study_id"].unique()
    return Oncoprint(
        rows=_frequencies(rows, answers),
        genes=matrix.frequencies().set_index("gene").loc[matrix.genes].reset_index(names="gene"),
        columns=columns,
        coverage=_coverage(rows, answers, drawn),
        is_profiled=pd.DataFrame(matrix.coverage[matrix.assay[drawn]], columns=matrix.genes),
        alterations=drawn_alterations(connection, columns, rows),
        tracks=[replace(track, values=track.values.iloc[drawn].reset_index(drop=True)) for track in readings],
        n_persons=len(records),
        is_simulated=bool(records["is_simulated"].any()),
        exclusions=persons.exclusions,
        warnings=[
            *pooling_cautions(connection, records),
            *absent_kind_cautions(connection, "the oncoprint", [row.track for row in rows], studies),
            *_partial_cautions(rows, answers),
            *(text for reading in readings for text in reading.warnings_about(records)),
        ],
        method=driver_note(connection) if has_drivers else "",
    )


def _frequencies(rows: list[Row], answers: Answers) -> pd.DataFrame:
    is_counted = answers.is_counted(rows)
    return pd.DataFrame(
        {
            "name": [row.track.label for row in rows],
            "pathway": [row.pathway for row in rows],
            "n_altered": (answers.is_altered & is_counted).sum(axis=0),
            "n_driver": (answers.has_driver & is_counted).sum(axis=0),
            "n_profiled": is_counted.sum(axis=0),
        }
    )


def _coverage(rows: list[Row], answers: Answers, drawn: np.ndarray) -> pd.DataFrame:
    gap = answers.gap[drawn]
    is_unread = gap == GAPS.index("unread")
    is_whole = (gap == NO_GAP) | (is_unread & answers.is_altered[drawn])
    is_part = answers.is_partly_profiled[drawn] & ~is_unread
    grounds = np.select([is_whole, is_part], [PROFILED, PARTLY_PROFILED], NOT_PROFILED)
    return pd.DataFrame(grounds, columns=pd.Index([row.track.label for row in rows], dtype="str"))


def _partial_cautions(rows: list[Row], answers: Answers) -> Iterator[str]:
    is_part = answers.is_partly_profiled & ~np.isin(answers.gap, [NO_GAP, GAPS.index("unread")])
    is_counted = answers.is_counted(rows)
    fates = {
        "They are not in those percentages, unless you allow partial coverage": is_part & ~is_counted,
        "They are in those percentages, which may therefore be too low": is_part & is_counted,
    }
    for fate, cells in fates.items():
        if cells.any():
            names = some_of(rows[at].track.label for at in np.flatnonzero(cells.any(axis=0)))
            reasons = "; ".join(REASONS[GAPS[gap]] for gap in np.unique(answers.gap[cells]))
            persons = counted(int(cells.any(axis=1).sum()), "person")
            yield f"Profiled for only part of {names}: {persons} ({reasons}). {fate}."
