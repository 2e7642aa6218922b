"""One gene's mutations by their place in its protein."""

from dataclasses import dataclass

import duckdb
import pandas as pd

from oncohort.analytics.cohorts import Cohort
from oncohort.analytics.genomics.effects import EFFECT_NUMBER, EFFECTS
from oncohort.analytics.text.display import Shown
from oncohort.analytics.text.wording import some_of
from oncohort.analytics.variables import ByGene
from oncohort.analytics.variables.persons import EVERYONE, cohort_persons
from oncohort.analytics.variables.reading import query_about

# A change starts with its first residue (G12C, Gly12Cys, *394L, -12fs), which tells it from one in DNA terms.
_RESIDUE = r"^\(?[A-Za-z*-]{0,3}([0-9]{1,5})"
_CALLS = f"""
    with calls as (
        select
            position as person, protein_change, $2[{EFFECT_NUMBER} + 1] as effect,
            try_cast(regexp_extract(protein_change, '{_RESIDUE}', 1) as integer) as residue
        from mutations join persons using (study_id, sample_id)
        where is_counted and gene = $1
    )
    select
        residue, protein_change, mode(effect order by effect) as effect, count(distinct person) as n_persons,
        grouping(protein_change) = 1 as is_total
    from calls
    group by grouping sets ((residue, protein_change), (residue))
    order by n_persons desc, residue, protein_change
    """


@dataclass(frozen=True, eq=False, repr=False)
class ProteinMutations(Shown):
    """The result of `protein_mutations`."""

    gene: str
    #: By frequency: `residue` (null if the call names none), `protein_change`, `effect`, `n_persons`.
    changes: pd.DataFrame
    #: Likewise by `residue`, with its most frequent `effect`, `n_persons`, and its `changes` as text.
    residues: pd.DataFrame
    n_mutated: int
    n_profiled: int
    is_simulated: bool
    exclusions: dict[str, int]

    def _heading(self) -> str:
        return f"{self.gene}: mutated in {self.n_mutated:,} of {self.n_profiled:,} profiled persons"

    def _rows(self) -> pd.DataFrame:
        return self.changes


def protein_mutations(
    connection: duckdb.DuckDBPyConnection, gene: str, *, cohort: Cohort = EVERYONE
) -> ProteinMutations:
    """Count the persons with each change in their index sample, and with any at each residue."""
    persons = cohort_persons(connection, cohort, [ByGene(gene)])
    status = ByGene(gene).read(connection, persons.records)
    persons = persons.with_value(status)
    rows = query_about(connection, persons.records, _CALLS, [status.title, EFFECTS]).astype(
        {"residue": "Int64"}
    )
    is_total = rows.pop("is_total")
    changes = rows[~is_total].reset_index(drop=True)
    listed = changes.dropna(subset="residue").groupby("residue")["protein_change"].agg(some_of)
    residues = rows[is_total].dropna(subset="residue").drop(columns="protein_change").reset_index(drop=True)
    return ProteinMutations(
        gene=status.title,
        changes=changes,
        residues=residues.assign(changes=residues["residue"].map(listed)),
        n_mutated=int((status.values == "Mutated").sum()),
        n_profiled=len(persons.records),
        is_simulated=bool(persons.records["is_simulated"].any()),
        exclusions=persons.exclusions,
    )
