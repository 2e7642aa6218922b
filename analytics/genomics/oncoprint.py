"""Persons by genes, sorted so that shared and exclusive alterations show."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import duckdb
import numpy as np
import pandas as pd

from oncohort.analytics.cohorts import Cohort
from oncohort.analytics.errors import OncohortError
from oncohort.analytics.genomics.effects import EFFECT_NUMBER, EFFECTS
from oncohort.analytics.genomics.matrix import chosen_genes
from oncohort.analytics.text.display import Shown
from oncohort.analytics.text.wording import counted
from oncohort.analytics.variables.grouping import in_groups
from oncohort.analytics.variables.persons import EVERYONE, pooling_cautions, sequenced_persons
from oncohort.analytics.variables.reading import Reading, query_about
from oncohort.analytics.variables.variable import Variable, as_variable

N_GENES = 15
MAX_COLUMNS = 1000
AMPLIFICATION, DELETION, FUSION = "Amplification", "Deep deletion", "Structural variant"

_ALTERATIONS = f"""
    with alterations as (
        select
            position, gene, $2[min({EFFECT_NUMBER}) + 1] as alteration,
            string_agg(distinct protein_change, ', ' order by protein_change) as detail
        from mutations join persons using (study_id, sample_id)
        where is_counted and gene in (select unnest($1::varchar[]))
        group by position, gene
        union all
        select position, gene, if(value > 0, '{AMPLIFICATION}', '{DELETION}'), null
        from copy_number join persons using (study_id, sample_id)
        where abs(value) >= 2 and gene in (select unnest($1::varchar[]))
        union
        select position, unnest([gene_1, gene_2]), '{FUSION}', concat_ws('::', gene_1, gene_2)
        from structural_variants join persons using (study_id, sample_id)
    )
    from alterations where gene in (select unnest($1::varchar[])) order by all
    """


@dataclass(frozen=True, eq=False, repr=False)
class Oncoprint(Shown):
    """The result of `oncoprint`."""

    #: A row each, from the top: `gene`, and `n_mutated` and `n_profiled` among all the persons.
    genes: pd.DataFrame
    #: A row of `patient_records` per column drawn, from the left. The index is the column's number.
    columns: pd.DataFrame
    #: Columns by genes: whether the assay would show a mutation.
    is_profiled: pd.DataFrame
    #: `column`, `gene`, `alteration` and `detail`.
    alterations: pd.DataFrame
    #: On the index of `columns`.
    tracks: list[Reading]
    #: More than there are columns, if only an evenly spaced selection is drawn.
    n_persons: int
    is_simulated: bool
    exclusions: dict[str, int]
    warnings: list[str]

    def table(self) -> pd.DataFrame:
        """What is drawn, with a row per person and a column per track and gene."""
        cells = np.where(self.is_profiled, "Wild type", "Not profiled").astype(object)
        named = self.alterations["alteration"] + (" " + self.alterations["detail"]).fillna("")
        genes, is_mutation = self.is_profiled.columns, self.alterations["alteration"].isin(EFFECTS)
        rows, columns = self.alterations["column"].to_numpy(), genes.get_indexer(self.alterations["gene"])
        cells[rows[is_mutation], columns[is_mutation]] = named[is_mutation]
        np.add.at(cells, (rows[~is_mutation], columns[~is_mutation]), ("; " + named[~is_mutation]).to_list())
        tracks = [track.values.rename(track.title) for track in self.tracks]
        return pd.concat(
            [
                self.columns[["study_id", "patient_id", "sample_id"]],
                *tracks,
                pd.DataFrame(cells, columns=genes),
            ],
            axis=1,
        )

    def _heading(self) -> str:
        return f"Oncoprint: {counted(self.n_persons, 'person')}"

    def _rows(self) -> pd.DataFrame:
        return self.genes


def oncoprint(
    connection: duckdb.DuckDBPyConnection,
    genes: Sequence[str] | None = None,
    *,
    cohort: Cohort = EVERYONE,
    tracks: Iterable[Variable] = (),
    sort_by_track: bool = False,
    max_columns: int = MAX_COLUMNS,
) -> Oncoprint:
    """The alterations of each sequenced person's index sample.

    Args:
        connection: From `connect()`.
        genes: From the top. By default the most often mutated.
        cohort: By default everyone.
        tracks: Variables to show above the genes.
        sort_by_track: Whether the first track orders the persons before the genes do.
        max_columns: Of more persons than this, evenly spaced ones are drawn. Frequencies still count all.
    """
    if max_columns < 1:
        raise OncohortError("An oncoprint needs at least one column.")
    tracks = list(map(as_variable, tracks))
    persons = sequenced_persons(connection, cohort)
    records = persons.records
    matrix = chosen_genes(connection, records, genes, N_GENES)
    readings = [track.read(connection, records) for track in tracks]
    readings = [reading if reading.is_number else in_groups(reading) for reading in readings]

    is_profiled = matrix.coverage[matrix.assay]
    # By mutations first. Those who were not profiled then gather at the end of each run.
    keys = [*(matrix.mutated.toarray() == 0).T, *~is_profiled.T, matrix.assay]
    if sort_by_track and readings:
        first = readings[0].values
        keys.insert(0, -first if readings[0].is_number else first.cat.codes.where(first.notna()))
    order = np.lexsort(keys[::-1])
    drawn = order[np.linspace(0, len(order) - 1, min(len(order), max_columns)).round().astype(int)]
    columns = records.iloc[drawn].reset_index(drop=True)
    alterations = query_about(connection, columns, _ALTERATIONS, [list(matrix.genes), EFFECTS])
    return Oncoprint(
        genes=matrix.frequencies().set_index("gene").loc[matrix.genes].reset_index(names="gene"),
        columns=columns,
        is_profiled=pd.DataFrame(is_profiled[drawn], columns=matrix.genes),
        alterations=alterations.rename(columns={"position": "column"}),
        tracks=[replace(track, values=track.values.iloc[drawn].reset_index(drop=True)) for track in readings],
        n_persons=len(records),
        is_simulated=bool(records["is_simulated"].any()),
        exclusions=persons.exclusions,
        warnings=[
            *pooling_cautions(connection, records),
            *(text for r in readings for text in r.warnings_about(records)),
        ],
    )
