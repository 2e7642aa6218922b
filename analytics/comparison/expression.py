"""Genes whose expression differs between groups."""

import duckdb
import numpy as np
import pandas as pd
from scipy.stats import t as student

from oncohort.analytics.comparison.groups import Contrast, Groups, group_cautions
from oncohort.analytics.stats.multiple_tests import with_q_values
from oncohort.analytics.variables.reading import query_about
from oncohort.analytics.variables.recorded import HasExpression

MIN_PER_SIDE = 3

_BY_STUDY_AND_GENE = """
    select
        study_id,
        gene,
        count(value) filter ("group" = 1) as n,
        count(value) filter ("group" = 0) as n_reference,
        avg(value) filter ("group" = 1) - avg(value) filter ("group" = 0) as difference,
        var_samp(value) filter ("group" = 1) / n as noise,
        var_samp(value) filter ("group" = 0) / n_reference as noise_reference,
        stddev_samp(value) as spread
    from expression
    inner join persons using (study_id, sample_id)
    group by study_id, gene
    """


def expression_differences(
    connection: duckdb.DuckDBPyConnection,
    groups: Groups,
    group: str | None = None,
    reference: str | None = None,
) -> Contrast:
    """Welch's t-test of each gene in the index samples, with persons compared only within their study.

    The result's `genes` has `gene`, `n`, `n_reference`, `difference` with `lower` and `upper`, `p` and `q`.
    With one study the difference of means is on its own scale. With several, each study's is put in its
    standard deviations, and they are averaged by size. The arguments are those of `gene_enrichment`.
    """
    group, reference, side = groups.sides(group, reference)
    persons = groups.on_sides(side).with_value(HasExpression().read(connection, groups.persons))
    rows = query_about(connection, persons.records.assign(group=persons.records["side"]), _BY_STUDY_AND_GENE)
    n_measured = rows["gene"].nunique()
    has_enough = np.minimum(rows["n"], rows["n_reference"]) >= MIN_PER_SIDE
    rows = rows[has_enough & (rows["noise"] + rows["noise_reference"] > 0)]
    is_stratified = rows["study_id"].nunique() > 1
    is_compared = persons.records["study_id"].isin(rows["study_id"].unique())
    persons = persons.where(is_compared, "In a study with too few on one side")

    size = rows["n"] * rows["n_reference"] / (rows["n"] + rows["n_reference"])
    weight = size / size.groupby(rows["gene"]).transform("sum") / (rows["spread"] if is_stratified else 1)
    noise, noise_reference = weight**2 * rows["noise"], weight**2 * rows["noise_reference"]
    parts = rows[["gene", "n", "n_reference"]].assign(
        difference=weight * rows["difference"],
        variance=noise + noise_reference,
        satterthwaite=noise**2 / (rows["n"] - 1) + noise_reference**2 / (rows["n_reference"] - 1),
    )
    genes = parts.groupby("gene", as_index=False).sum()
    error = np.sqrt(genes.pop("variance"))
    degrees_of_freedom = error**4 / genes.pop("satterthwaite")
    margin, difference = student.ppf(0.975, degrees_of_freedom) * error, genes["difference"]
    p = 2 * student.sf(np.abs(difference / error), degrees_of_freedom)
    tests: pd.DataFrame = genes.assign(lower=difference - margin, upper=difference + margin, p=p)
    return Contrast(
        groups,
        group,
        reference,
        with_q_values(tests),
        n_measured - len(genes),
        is_stratified,
        persons.records,
        persons.exclusions,
        group_cautions(connection, groups.split, persons),
    )
