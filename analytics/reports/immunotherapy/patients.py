"""The paper's patients, as far as the warehouse has them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import duckdb
import pandas as pd

from oncohort.analytics.cohorts.records import one_per_person
from oncohort.analytics.models.patient.features import derive_features
from oncohort.analytics.models.patient.frequent_genes import candidate_genes, gene_matrix
from oncohort.analytics.models.patient.specs import EVIDENCE_GENES
from oncohort.analytics.reports.immunotherapy import paper

#: With fewer patients of either outcome, a third of them is too few to test on.
MIN_PER_CLASS = 15
#: The genes that the paper names, where no split chooses them.
NAMED_GENES = {"frequency": paper.FREQUENT_GENES, "evidence": EVIDENCE_GENES}
_COMMON_HISTOLOGIES = ["adenocarcinoma", "non_squamous", "squamous"]


@dataclass(frozen=True, eq=False)
class Patients:
    #: One row of `patient_records` per person, with the `months` and `event` of progression-free survival.
    records: pd.DataFrame
    #: For the same rows, the clinical features and then the genes: 1, 0, or NaN for unknown.
    flags: pd.DataFrame
    #: By reason, the studies' records that are left out.
    exclusions: dict[str, int]

    @property
    def benefit(self) -> "pd.Series[bool]":
        return self.records["durable_benefit"].astype(bool).rename(paper.BENEFIT)

    @property
    def is_enough(self) -> bool:
        return min(self.benefit.sum(), (~self.benefit).sum()) >= MIN_PER_CLASS

    @property
    def is_simulated(self) -> bool:
        return bool(self.records["is_simulated"].any())

    @property
    def studies(self) -> list[str]:
        return sorted(self.records["study_id"].unique())

    @property
    def genes(self) -> pd.DataFrame:
        return self.flags.iloc[:, len(paper.CLINICAL) :]

    def features(self, genes: Sequence[str]) -> pd.DataFrame:
        return self.flags[[*paper.CLINICAL.values(), *genes]]

    def where(self, is_kept: "pd.Series[bool]") -> "Patients":
        return replace(self, records=self.records[is_kept], flags=self.flags[is_kept])

    def unprofiled_as_wild_type(self) -> "Patients":
        # The copy joins the columns into one block, from which rows are taken far faster.
        return replace(self, flags=self.flags.fillna(dict.fromkeys(self.genes.columns, 0)).copy())


def load_patients(connection: duckdb.DuckDBPyConnection) -> Patients:
    """The patients of the paper's two studies. With neither loaded, any simulated patients stand in."""
    records = _records(connection, "study_id in (?, ?)", paper.RIZVI, paper.HELLMANN)
    if records.empty:
        records = _records(connection, "is_simulated and is_immunotherapy and cancer_type = 'nsclc'")
    persons = one_per_person(records, records["durable_benefit"].notna())
    typed = persons[persons["histology"].isin(_COMMON_HISTOLOGIES)]
    known = typed[typed["durable_benefit"].notna()].reset_index(drop=True)
    exclusions = {
        "Another record of the same person": len(records) - len(persons),
        "Histology unspecified or rare": len(persons) - len(typed),
        "Benefit unknown": len(typed) - len(known),
    }
    clinical = derive_features(known, list(paper.CLINICAL))
    clinical["sex"] = clinical["sex"].map({"male": 1, "female": 0})
    genes = sorted({*candidate_genes(connection, known), *paper.FREQUENT_GENES, *EVIDENCE_GENES})
    flags = clinical.rename(columns=paper.CLINICAL).join(gene_matrix(connection, known, genes))
    return Patients(known, flags.astype(float).copy(), {why: n for why, n in exclusions.items() if n})


def _records(connection: duckdb.DuckDBPyConnection, condition: str, *parameters: str) -> pd.DataFrame:
    query = f"""
        select patient_records.*, months, event::double as event
        from patient_records left join (from survival where endpoint = 'PFS') using (study_id, patient_id)
        where {condition}
        order by study_id, patient_id
    """
    return connection.execute(query, list(parameters)).df()
