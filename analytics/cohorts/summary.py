"""What a cohort is made of, counted in DuckDB on one record per person."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import duckdb
import pandas as pd

from oncohort.analytics.cohorts.cautions import cohort_cautions
from oncohort.analytics.cohorts.clinical import ATTRIBUTE_VALUES, Attribute, Field
from oncohort.analytics.cohorts.definition import Cohort, record_rank
from oncohort.analytics.cohorts.fields import FIELDS, value_label
from oncohort.analytics.cohorts.gene_counts import most_mutated
from oncohort.analytics.cohorts.genomic import Gene
from oncohort.analytics.cohorts.logic import Filter, literal
from oncohort.analytics.overview import studies
from oncohort.analytics.storage.bounds import BOUND_COLUMNS

MOST_BARS = 8
#: Stands for the chart of the most often mutated genes.
GENES = "mutated_genes"
DEFAULT_CHARTS = (
    *("study_id", "histology", GENES, "age_years", "tmb_per_mb", "smoking", "cancer_type"),
    *("is_immunotherapy", "pdl1_category", "sex", "durable_benefit", "sample_type"),
)

_ALWAYS_READ = (
    *("study_id", "patient_id", "person_id", "split_group", "sample_id", "is_sequenced", "panel_id"),
    *("is_simulated", "tmb_assay", "durable_benefit", "follow_up_months"),
)
# What `Cohort.sql` does, but ranking only the few persons who have several records.
_KEEP_ONE_RECORD = f"""
    delete from cohort_persons where rowid in (
        select rowid from cohort_persons
        where person_id in (select person_id from cohort_persons group by person_id having count(*) > 1)
        qualify {record_rank()} > 1
    )
"""


class Bar(NamedTuple):
    label: str
    n_persons: int
    #: The persons whose value is known; for a gene, those profiled for it.
    n_known: int
    #: What narrows the cohort to this bar.
    filter: Filter

    @property
    def percent(self) -> float:
        return 100 * self.n_persons / self.n_known


@dataclass(frozen=True)
class Distribution:
    title: str
    bars: list[Bar]
    note: str = ""

    def table(self) -> pd.DataFrame:
        rows = [(bar.label, bar.n_persons, bar.n_known, bar.percent) for bar in self.bars]
        return pd.DataFrame(rows, columns=[self.title, "Persons", "Of persons", "Percent"])


@dataclass(frozen=True)
class CohortSummary:
    n_persons: int
    #: By the study of the record that stands for them.
    n_by_study: dict[str, int]
    is_simulated: bool
    #: One for each chart that was asked for, unless nobody has a value.
    distributions: list[Distribution]
    warnings: list[str]


def summarize_cohort(
    connection: duckdb.DuckDBPyConnection, cohort: Cohort, charts: Iterable[str] = DEFAULT_CHARTS
) -> CohortSummary:
    """Count the cohort's persons by each chart: a curated field, 'mutated_genes', or a study's attribute."""
    cohort, names = cohort.evaluated(connection), list(charts)
    fields = [name for name in names if name in FIELDS]
    bounds = [BOUND_COLUMNS[name] for name in fields if name in BOUND_COLUMNS]
    columns = ", ".join(dict.fromkeys([*_ALWAYS_READ, *fields, *bounds]))
    connection.execute(f"create or replace temp table cohort_persons as {cohort.records_sql(columns)}")
    try:
        connection.execute(_KEEP_ONE_RECORD)
        query = (
            "select study_id, count(*), bool_or(is_simulated) from cohort_persons group by all order by all"
        )
        by_study = connection.execute(query).fetchall()
        n_persons = sum(n for _, n, _ in by_study)
        distributions = (
            _of_studies(connection, cohort, n_persons)
            if name == "study_id"
            else _distribution(connection, name, n_persons)
            for name in names
        )
        return CohortSummary(
            n_persons,
            {study_id: n for study_id, n, _ in by_study},
            any(is_simulated for _, _, is_simulated in by_study),
            [distribution for distribution in distributions if distribution.bars],
            list(cohort_cautions(connection, cohort, "cohort_persons")),
        )
    finally:
        connection.execute("drop table cohort_persons")


def _of_studies(connection: duckdb.DuckDBPyConnection, cohort: Cohort, n_persons: int) -> Distribution:
    """Each bar holds the persons that a filter on its study keeps."""
    counts, labels = cohort._count_by_study(connection), studies(connection)["label"]
    bars = [Bar(labels.get(study) or study, n, n_persons, Field("study_id", (study,))) for study, n in counts]
    notes = [
        f"The {MOST_BARS} largest of {len(bars):,} studies." if len(bars) > MOST_BARS else "",
        "A person in several studies counts in each." if sum(n for _, n in counts) > n_persons else "",
    ]
    return Distribution(FIELDS["study_id"].label, bars[:MOST_BARS], " ".join(filter(None, notes)))


def _distribution(connection: duckdb.DuckDBPyConnection, name: str, n_persons: int) -> Distribution:
    if name == GENES:
        counts = most_mutated(connection, "cohort_persons", MOST_BARS)
        bars = [Bar(gene, n, n_profiled, Gene(gene)) for gene, n, n_profiled in counts]
        return Distribution("Most mutated genes", bars, "Of those profiled for each gene")
    title, bars = _of_field(connection, name) if name in FIELDS else _of_attribute(connection, name)
    if not any(bar.n_persons for bar in bars):
        return Distribution(title, [])
    n_known = bars[0].n_known
    left_out = {
        "in other values": n_known - sum(bar.n_persons for bar in bars),
        "unknown": n_persons - n_known,
    }
    return Distribution(title, bars, ", ".join(f"{n:,} {why}" for why, n in left_out.items() if n > 0))


def _of_field(connection: duckdb.DuckDBPyConnection, name: str) -> tuple[str, list[Bar]]:
    column, bound = FIELDS[name], BOUND_COLUMNS.get(name)
    if column.edges:
        return column.label, _binned(connection, Field(name), "cohort_persons", name, bound, column.edges)
    value = f"if({bound} is null, {name}::int::text, null)" if column.is_grade else f"{name}::text"
    bars = _counted(connection, Field(name), f"(select {value} as value from cohort_persons)")
    if column.is_grade:
        # A bound such as >=2 has no bar, but counts among the known.
        ((n_known,),) = connection.execute(f"select count({name}) from cohort_persons").fetchall()
        bars = sorted((bar._replace(n_known=n_known) for bar in bars), key=lambda bar: int(bar.label))
    elif column.order:
        bars.sort(key=lambda bar: [*column.order, bar.label].index(bar.label))
    return column.label, [bar._replace(label=value_label(name, bar.label)) for bar in bars]


def _of_attribute(connection: duckdb.DuckDBPyConnection, name: str) -> tuple[str, list[Bar]]:
    values = ATTRIBUTE_VALUES.format(attribute=literal(name))
    rows = f"(select distinct * from ({values}) semi join cohort_persons using (study_id, patient_id))"
    ((label, is_number, cuts),) = connection.execute(
        f"""
        select
            (select min(label) from clinical_attributes where attribute = {literal(name)}),
            count(distinct numeric_value) > {MOST_BARS} and count(numeric_value) > count(*) / 2,
            quantile_cont(numeric_value, [0.2, 0.4, 0.6, 0.8])
        from {rows}
        """
    ).fetchall()
    if not is_number:
        return label or name, _counted(connection, Attribute(name), rows)
    digits = next((n for n in range(2, 6) if len({f"{cut:.{n}g}" for cut in cuts}) == len(set(cuts))), 6)
    edges = sorted({float(f"{cut:.{digits}g}") for cut in cuts})
    return label or name, _binned(connection, Attribute(name), rows, "numeric_value", "bound", edges)


def _counted(connection: duckdb.DuckDBPyConnection, of: Field | Attribute, rows: str) -> list[Bar]:
    counts = connection.execute(
        f"""
        select min(value) as shown, count(*) as n, sum(n) over ()
        from {rows} where value is not null
        group by lower(value) order by n desc, shown limit {MOST_BARS}
        """
    ).fetchall()
    return [Bar(value, n, n_known, replace(of, one_of=(value,))) for value, n, n_known in counts]


def _binned(
    connection: duckdb.DuckDBPyConnection,
    of: Field | Attribute,
    rows: str,
    number: str,
    bound: str | None,
    edges: Iterable[float],
) -> list[Bar]:
    bins = [replace(of, at_least=low, below=high) for low, high in pairwise([None, *edges, None])]
    counts = ", ".join(f"count(*) filter ({one.within_limits(number, bound)})" for one in bins)
    (n_by_bin,) = connection.execute(f"select {counts} from {rows}").fetchall()
    return [Bar(_bin_label(one), n, sum(n_by_bin), one) for one, n in zip(bins, n_by_bin, strict=True)]


def _bin_label(one: Field | Attribute) -> str:
    if one.at_least is None:
        return f"Under {one.below:g}"
    return f"{one.at_least:g} or more" if one.below is None else f"{one.at_least:g} to under {one.below:g}"
