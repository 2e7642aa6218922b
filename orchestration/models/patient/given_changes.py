"""A model's queries, answered from what new patients' columns say of each gene, as in `STK11=Q37*`."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pyarrow as pa

from oncohort.analytics.cohorts.oql.names import genes_of
from oncohort.analytics.cohorts.oql.parser import merged
from oncohort.orchestration.contracts.landing import Landing
from oncohort.orchestration.curation.in_memory import Curation, curated
from oncohort.orchestration.formats.findings.changes import Mutation, Verdict, read_change
from oncohort.orchestration.formats.findings.entries import Entry
from oncohort.orchestration.models.patient import given_genes
from oncohort.orchestration.sources.table.findings import land_changes, land_sought
from oncohort.orchestration.sources.table.panels import Panel, land_panels

_STUDY = "changes"
#: Patients whose cells are all the same get the same answers, so only one of them is curated.
_STAND_INS = """
    select patient_id, min(patient_id) over (partition by sum(hash(gene, value))) as stand_in
    from gene_cells
    group by patient_id
"""


@dataclass(frozen=True, eq=False)
class GivenChanges:
    #: By query, the columns that are named for one of its genes.
    columns: dict[str, pd.DataFrame]
    #: Each `patient_id`, and the `stand_in` who is curated in their place.
    stand_ins: pd.DataFrame
    #: Each stand-in's cells of those columns, named by the patient.
    entries: list[Entry]

    @classmethod
    def read(cls, curation: Curation, queries: list[str], columns: pd.DataFrame) -> "GivenChanges":
        """`columns` are all that were given, each with its `gene`."""
        own = _columns_by_query(curation, queries, columns) if queries else {}
        if not own:
            return cls({}, pd.DataFrame(), [])
        by_gene = pd.concat(own.values()).drop_duplicates().groupby("gene")
        cells = pd.concat(
            given_genes.stated_cells(curation, named).assign(gene=gene) for gene, named in by_gene
        )
        curation.connection.register("gene_cells", pa.Table.from_pandas(cells, preserve_index=False))
        stand_ins = curation.frame(_STAND_INS)
        cells = cells.loc[
            cells["patient_id"].isin(stand_ins["stand_in"].unique()),
            ["patient_id", "gene", "value", "meaning"],
        ]
        entries = [
            Entry(
                patient_id,
                gene,
                text,
                Verdict.NEGATIVE if meaning == "wild_type" else read_change(text, gene),
            )
            for patient_id, gene, text, meaning in cells.to_numpy()
        ]
        return cls(own, stand_ins, entries)

    @property
    def unread(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.reading is Verdict.UNREAD]

    def answers(self, patient_ids: pd.Series, references: Iterable[Path]) -> dict[str, pd.Series]:
        """By query. Each patient is curated as a sample whose panel is the genes that have a result."""
        if not self.entries:
            return {}
        stand_ins = given_genes.by_patient(self.stand_ins, "stand_in", patient_ids)
        records = pd.DataFrame({"study_id": _STUDY, "patient_id": stand_ins})
        with curated(_STUDY, self._land, beside=references) as curation, closing(curation.connection):
            curation.skip_persons()
            curation.ref("patient_records")
            return {query: given_genes.found_status(curation, records, query) for query in self.columns}

    def _land(self, landing: Landing) -> None:
        tested: dict[str, set[str]] = {entry.name: set() for entry in self.entries}
        changes = []
        for entry in self.entries:
            if not isinstance(entry.reading, Verdict):
                changes += [(entry.name, entry, change) for change in entry.reading]
            elif entry.reading is not Verdict.NEGATIVE:
                continue
            tested[entry.name].add(str(entry.gene))
        panels = {name: tuple(sorted(genes)) for name, genes in tested.items() if genes}
        panel_ids = {genes: f"PANEL{number}" for number, genes in enumerate(sorted(set(panels.values())))}
        landing.write_row("study", name=_STUDY)
        landing.write_rows("subjects", ["patient_id", "sample_id"], zip(tested, tested, strict=True))
        land_panels({name: Panel(panel_ids[genes], genes) for name, genes in panels.items()}, landing)
        # Wild type says that mutations were sought, even if nobody has one.
        kinds = {Mutation, *(type(change) for *_, change in changes)}
        land_sought(kinds, list(panels), "Columns", landing)
        land_changes(changes, landing)


def _columns_by_query(
    curation: Curation, queries: list[str], columns: pd.DataFrame
) -> dict[str, pd.DataFrame]:
    curation.ref("gene_names")
    genes = genes_of(curation.connection, [merged(query) for query in queries])
    own = {query: columns[columns["gene"].isin(found)] for query, found in zip(queries, genes, strict=True)}
    return {query: named for query, named in own.items() if len(named)}
