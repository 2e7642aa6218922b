"""One gene's mutations by their place in its protein."""

import re
from dataclasses import dataclass

import duckdb
import pandas as pd

from oncohort.analytics.cohorts import Cohort
from oncohort.analytics.cohorts.oql.cautions import references
from oncohort.analytics.cohorts.oql.findings import finding_steps, with_steps
from oncohort.analytics.cohorts.oql.names import can_answer, genes_of
from oncohort.analytics.cohorts.oql.parser import is_query, merged
from oncohort.analytics.errors import OncohortError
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
        where is_counted and gene = $1 and {{is_asked}}
    )
    select
        residue, protein_change, mode(effect order by effect) as effect, count(distinct person) as n_persons,
        grouping(protein_change) = 1 as is_total, (select count(distinct person) from calls) as n_mutated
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
    #: Likewise by `residue`, with its most frequent `effect`, `n_persons`, its `changes` as text, and a
    #: `label` that holds for all of them.
    residues: pd.DataFrame
    n_mutated: int
    n_profiled: int
    is_simulated: bool
    exclusions: dict[str, int]
    #: In amino acids; None if no reference has the protein.
    length: int | None
    #: `name`, `protein_start` and `protein_end`, from the left.
    domains: pd.DataFrame
    #: The reference that the length and domains are from; empty without one.
    method: str

    def _heading(self) -> str:
        return f"{self.gene}: mutated in {self.n_mutated:,} of {self.n_profiled:,} profiled persons"

    def _rows(self) -> pd.DataFrame:
        return self.changes


def protein_mutations(
    connection: duckdb.DuckDBPyConnection, gene: str, *, cohort: Cohort = EVERYONE
) -> ProteinMutations:
    """Count the persons with each change in their index sample, and with any at each residue.

    `gene` can be a query about one gene's mutations, such as `EGFR: DRIVER`.
    """
    label, is_asked = "", "true"
    if is_query(gene):
        label, gene, is_asked = _asked_calls(connection, gene)
    persons = cohort_persons(connection, cohort, [ByGene(gene)])
    status = ByGene(gene).read(connection, persons.records)
    persons = persons.with_value(status)
    rows = query_about(
        connection, persons.records, _CALLS.replace("{is_asked}", is_asked), [status.title, EFFECTS]
    ).astype({"residue": "Int64"})
    n_mutated = int(rows.pop("n_mutated").to_numpy().max(initial=0))
    is_total = rows.pop("is_total")
    changes = rows[~is_total].reset_index(drop=True)
    by_residue = changes.dropna(subset="residue").groupby("residue")["protein_change"]
    words = pd.DataFrame({"changes": by_residue.agg(some_of), "label": by_residue.agg(_stem_label)})
    length, domains = _protein(connection, status.title)
    residues = rows[is_total].dropna(subset="residue").drop(columns="protein_change").reset_index(drop=True)
    return ProteinMutations(
        gene=label or status.title,
        changes=changes,
        residues=residues.join(words, on="residue"),
        n_mutated=n_mutated,
        n_profiled=len(persons.records),
        is_simulated=bool(persons.records["is_simulated"].any()),
        exclusions=persons.exclusions,
        length=length,
        domains=domains,
        method=f"{length:,} amino acids, from {references(connection, ['domains'])}." if length else "",
    )


def _asked_calls(connection: duckdb.DuckDBPyConnection, query: str) -> tuple[str, str, str]:
    """A query's label, its gene, and SQL for whether a row of `mutations` is one that it asks for."""
    track = merged(query)
    (genes,) = genes_of(connection, [track])
    if len(genes) > 1 or not any(term.kind == "mutation" for term in track.terms):
        raise OncohortError(f"A protein shows one gene's mutations, which '{track.label}' does not ask for.")
    matches = with_steps(
        finding_steps([track]),
        """
        select study_id, sample_id, if(protein_change is null, '', description)
        from findings
        left join (select distinct protein_change from mutations where gene = $1)
            on description = protein_change
        where is_match and kind = 'mutation'
        """,
    )
    return track.label, genes[0], f"(study_id, sample_id, coalesce(protein_change, '')) in ({matches})"


def _stem_label(changes: pd.Series) -> str:
    """The change, if all at a residue are the same. Else the residue: G12 for G12C and G12V."""
    if len(changes) == 1:
        return str(changes.iloc[0])
    starts = [start for change in changes if (start := re.match(_RESIDUE, change))]
    # X and a dash stand where an annotator names no amino acid.
    sites = {start[0] for start in starts if start[0][0] not in "X-("}
    return f"{sites.pop() if len(sites) == 1 else starts[0][1]} ({len(changes)} changes)"


def _protein(connection: duckdb.DuckDBPyConnection, gene: str) -> tuple[int | None, pd.DataFrame]:
    if not can_answer(connection):
        return None, pd.DataFrame(columns=["name", "protein_start", "protein_end"])
    ((length,),) = connection.execute("select max(length) from proteins where gene = ?", [gene]).fetchall()
    query = "select name, protein_start, protein_end from protein_domains where gene = ? order by 2, 3, 1"
    return length, connection.execute(query, [gene]).df()
