"""Genes whose expression differs between groups of persons, or between each person's own samples."""

import duckdb
import numpy as np
import pandas as pd
from scipy.stats import t as student

from oncohort.analytics.comparison.groups import Contrast, Groups, group_cautions
from oncohort.analytics.comparison.pairs import Pairs
from oncohort.analytics.stats.moderation import moderated_variances
from oncohort.analytics.stats.multiple_tests import with_q_values
from oncohort.analytics.text.wording import counted
from oncohort.analytics.variables.persons import Persons
from oncohort.analytics.variables.reading import query_about
from oncohort.analytics.variables.recorded import HasExpression
from oncohort.analytics.variables.samples import with_several_samples

MIN_PER_SIDE = 3
_SAMPLE_KEY = ["study_id", "sample_id"]

_BY_STUDY_AND_GENE = """
    select
        study_id,
        gene,
        count(value) filter ("group" = 1) as n,
        count(value) filter ("group" = 0) as n_reference,
        avg(value) filter ("group" = 1) - avg(value) filter ("group" = 0) as difference,
        var_samp(value) filter ("group" = 1) as variance,
        var_samp(value) filter ("group" = 0) as variance_reference,
        stddev_samp(value) as spread
    from expression
    inner join persons using (study_id, sample_id)
    group by study_id, gene
    order by study_id, gene
    """
_OF_PAIRS_BY_STUDY_AND_GENE = """
    with by_person as (
        select
            study_id,
            gene,
            avg(value) filter ("group" = 1) as value,
            avg(expression.value) filter ("group" = 0) as reference
        from expression
        inner join persons using (study_id, sample_id)
        group by study_id, gene, person_id
    )

    select
        study_id,
        gene,
        count(value - reference) as n,
        n as n_reference,
        avg(value - reference) as difference,
        var_samp(value - reference) as variance,
        sqrt((var_samp(value) + var_samp(reference)) / 2 + difference ** 2 / 4) as spread
    from by_person
    group by study_id, gene
    order by study_id, gene
    """


def expression_differences(
    connection: duckdb.DuckDBPyConnection,
    groups: Groups,
    group: str | None = None,
    reference: str | None = None,
    *,
    moderated: bool = False,
) -> Contrast:
    """A t-test of each gene in the index samples, with persons compared only within their study.

    The result's `genes` has `gene`, `n`, `n_reference`, `difference` with `lower` and `upper`, `p` and `q`.
    With one study the difference of means is on its own scale. With several, each study's is put in its
    standard deviations, and they are averaged by size. The test is Welch's, or if `moderated` Smyth's.
    The other arguments are those of `gene_enrichment`.
    """
    group, reference, side = groups.sides(group, reference)
    persons = groups.on_sides(side).with_value(HasExpression().read(connection, groups.persons))
    found = query_about(connection, persons.records.assign(group=persons.records["side"]), _BY_STUDY_AND_GENE)
    rows = _testable(found, found["variance"] + found["variance_reference"])
    n, n_reference = rows["n"], rows["n_reference"]
    size = n * n_reference / (n + n_reference)
    if moderated:
        squares = rows["variance"] * (n - 1) + rows["variance_reference"] * (n_reference - 1)
        degrees = n + n_reference - 2
        rows = _moderated(rows.assign(variance=squares / degrees, degrees=degrees, size=size))
    else:
        noise, noise_reference = rows["variance"] / n, rows["variance_reference"] / n_reference
        degrees = (noise + noise_reference) ** 2 / (
            noise**2 / (n - 1) + noise_reference**2 / (n_reference - 1)
        )
        rows = rows.assign(noise=noise + noise_reference, degrees=degrees, size=size)
    persons = _in_studies_of(rows, persons)
    warnings = group_cautions(connection, groups.split, persons)
    return _contrast(groups, (group, reference), rows, found["gene"].nunique(), persons, warnings)


def paired_differences(
    connection: duckdb.DuckDBPyConnection, pairs: Pairs, *, moderated: bool = True
) -> Contrast:
    """As `expression_differences`, by a t-test of each person's own difference."""
    found = query_about(
        connection, pairs.samples.assign(group=pairs.samples["side"]), _OF_PAIRS_BY_STUDY_AND_GENE
    )
    rows = _testable(found, found["variance"])
    rows = rows.assign(noise=rows["variance"] / rows["n"], degrees=rows["n"] - 1, size=rows["n"])
    rows = _moderated(rows) if moderated else rows
    sides, persons = (pairs.group, pairs.reference), _in_studies_of(rows, pairs.persons)
    return _contrast(pairs.as_groups(), sides, rows, found["gene"].nunique(), persons, pairs.warnings)


def unused_samples(connection: duckdb.DuckDBPyConnection, records: pd.DataFrame) -> list[str]:
    """What to say of the measured samples that a comparison of persons leaves out."""
    others = with_several_samples(connection, records)
    others = others[~others.set_index(_SAMPLE_KEY).index.isin(records.set_index(_SAMPLE_KEY).index)]
    if others.empty or not (n := HasExpression().read(connection, others).values.count()):
        return []
    return [
        f"Only index samples are used, and not {counted(int(n), 'other sample')} with expression. "
        "A comparison of genes by sample_type, sample_timing or sample_class can pair them."
    ]


def _testable(rows: pd.DataFrame, variance: pd.Series) -> pd.DataFrame:
    return rows[(np.minimum(rows["n"], rows["n_reference"]) >= MIN_PER_SIDE) & (variance > 0)]


def _moderated(rows: pd.DataFrame) -> pd.DataFrame:
    """With `noise`, the variance of each difference. Genes borrow from those of their own study."""
    figures = rows[["variance", "degrees"]].to_numpy(dtype=float, copy=True)
    for of_study in rows.groupby("study_id").indices.values():
        figures[of_study] = np.transpose(moderated_variances(*figures[of_study].T))
    return rows.assign(noise=figures[:, 0] / rows["size"], degrees=figures[:, 1])


def _in_studies_of(rows: pd.DataFrame, persons: Persons) -> Persons:
    is_compared = persons.records["study_id"].isin(rows["study_id"].unique())
    return persons.where(is_compared, "In a study with too few on one side")


def _contrast(
    groups: Groups,
    sides: tuple[str, str],
    rows: pd.DataFrame,
    n_measured: int,
    persons: Persons,
    warnings: list[str],
) -> Contrast:
    """Each gene's studies are averaged by size, with Satterthwaite's degrees of freedom."""
    is_stratified, size = rows["study_id"].nunique() > 1, rows["size"]
    weight = size / size.groupby(rows["gene"]).transform("sum") / (rows["spread"] if is_stratified else 1)
    noise = weight**2 * rows["noise"]
    parts = rows[["gene", "n", "n_reference"]].assign(
        difference=weight * rows["difference"], variance=noise, satterthwaite=noise**2 / rows["degrees"]
    )
    genes = parts.groupby("gene", as_index=False).sum()
    error = np.sqrt(genes.pop("variance"))
    degrees_of_freedom = error**4 / genes.pop("satterthwaite")
    margin, difference = student.ppf(0.975, degrees_of_freedom) * error, genes["difference"]
    p = 2 * student.sf(np.abs(difference / error), degrees_of_freedom)
    tests = with_q_values(genes.assign(lower=difference - margin, upper=difference + margin, p=p))
    n_untested = n_measured - len(genes)
    return Contrast(
        groups, *sides, tests, n_untested, is_stratified, persons.records, persons.exclusions, warnings
    )
