"""The filter that is written in cBioPortal's Onco Query Language."""

from collections.abc import Iterator
from dataclasses import dataclass

import duckdb

from oncohort.analytics.cohorts.logic import Among, Filter, bracketed
from oncohort.analytics.cohorts.oql.cautions import absent_kind_cautions, coverage_cautions
from oncohort.analytics.cohorts.oql.names import genes_of
from oncohort.analytics.cohorts.oql.parser import merged
from oncohort.analytics.cohorts.oql.status import status_sql
from oncohort.analytics.cohorts.oql.terms import Track


@dataclass(frozen=True)
class Alterations(Filter):
    """Any of a query's alterations in the index sample: `Alterations("STK11: TRUNC HOMDEL")`.

    A sample without one is unaltered only if all that the query asks was profiled, and is else unknown.
    docs/queries.md has the language.

    Args:
        query: Genes or gene sets, each with the alterations that count.
        partial: Whether a sample is also unaltered if it was profiled for only some of the genes or kinds.
    """

    query: str
    partial: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        merged(self.query)

    @property
    def track(self) -> Track:
        return merged(self.query, self.partial)

    @property
    def genes(self) -> tuple[str, ...]:
        """The names in it. Only a warehouse knows the genes of a gene set."""
        return tuple(line.name.upper() for line in self.track.lines)

    def evaluated(self, connection: duckdb.DuckDBPyConnection, among: Among) -> Filter:
        """Refuses a name that the warehouse does not know, for which the SQL would answer unknown."""
        genes_of(connection, [self.track])
        return self

    def condition(self) -> str:
        return bracketed(
            f"select bool_or(is_altered)\nfrom {bracketed(status_sql([self.track]))} as found\n"
            "where found.study_id = patient_records.study_id\n"
            "    and found.patient_id = patient_records.patient_id"
        )

    def describe(self) -> str:
        label = self.track.label
        return (label if ":" in label else f"{label} altered") + self._coverage

    def describe_opposite(self) -> str:
        label = self.track.label
        return (f"No {label}" if ":" in label else f"{label} unaltered") + self._coverage

    @property
    def _coverage(self) -> str:
        return " (partial coverage)" if self.track.partial else ""

    def cautions(self, connection: duckdb.DuckDBPyConnection, records: str) -> Iterator[str]:
        """For how many rows of `patient_records`, in the relation `records`, it is unknown, and why."""
        (genes,) = genes_of(connection, [self.track])
        rows = status_sql([self.track], records, "study_id, is_sequenced")
        found = connection.execute(
            f"""
            select is_altered, gap, count(*), list(distinct study_id) filter (is_sequenced)
            from ({rows}) group by all order by all
            """
        ).fetchall()
        yield from coverage_cautions(self.track, {(state, gap): n for state, gap, n, _ in found}, len(genes))
        studies = [study for *_, listed in found for study in listed or []]
        yield from absent_kind_cautions(connection, f"'{self.track.label}'", [self.track], studies)
