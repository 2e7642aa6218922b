"""Gene sets and mutational signatures: each person's values, and the sets that differ between groups."""

from functools import partial
from typing import Any, TypeAlias

import pandas as pd

from oncohort.analytics.charts.scores import (
    MOST_SETS,
    MOST_SETS_TESTED,
    gene_sets_chart,
    scores_chart,
    signatures_chart,
)
from oncohort.analytics.charts.style import title
from oncohort.analytics.comparison.expression import unused_samples
from oncohort.analytics.comparison.gene_sets import gene_set_enrichment
from oncohort.analytics.exploration.genes import (
    Q_VALUES,
    as_estimates,
    between_persons,
    worded_estimates,
)
from oncohort.analytics.exploration.result import Result, nobody_left, sentences
from oncohort.analytics.exploration.scope import Scope
from oncohort.analytics.text.wording import counted, mid_sentence, percent, share, some_of, with_interval
from oncohort.analytics.variables import ByExpression, ByScore, BySignature
from oncohort.analytics.variables.persons import SEQUENCED, cohort_persons, pooling_cautions
from oncohort.analytics.variables.reading import Reading
from oncohort.analytics.variables.recorded import HasExpression
from oncohort.analytics.variables.scores.expression import (
    METHODS,
    NO_EXPRESSION,
    Method,
    SetScores,
    score_sets,
)
from oncohort.analytics.variables.scores.gene_sets import GeneSet, choose_gene_sets
from oncohort.analytics.variables.scores.mutational import FIT, fit_exposures, read_catalog
from oncohort.analytics.variables.variable import VariableLike

GeneSets: TypeAlias = str | list[str] | dict[str, list[str]] | None
_IDS = ["study_id", "patient_id", "person_id", "sample_id"]
_ALL_OFFERED = (
    "Every loaded signature was offered, so rare and flat ones may stand in for others. "
    "Name those known in this cancer in `among`."
)


def scores(scope: Scope, gene_sets: GeneSets, method: Method, min_found: float) -> Result:
    connection, sets = scope.connection, choose_gene_sets(scope.connection, gene_sets)
    persons = cohort_persons(connection, scope.cohort, [HasExpression()])
    found = score_sets(connection, persons.records, sets, method, min_found)
    why = found.batch.isna().map({True: NO_EXPRESSION, False: "Too few usable genes in every set"})
    persons = persons.with_value(Reading("Scores", found.values.max(axis=1), why_missing=why))
    if not len(records := persons.records):
        raise nobody_left(persons.exclusions)
    values, is_simulated = found.values.loc[records.index], bool(records["is_simulated"].any())
    unscored = list(values.columns[values.count() < len(values)])
    lacking = f"Some persons have no score, for too few usable genes, in {counted(len(unscored), 'gene set')}"
    name = "Gene-set scores" if method == "zscore" else "Gene-set rank scores"
    n_scored = int(values.notna().any().sum())
    first = f"the first {MOST_SETS} of {n_scored:,} sets" if n_scored > MOST_SETS else None
    heading = title(name, counted(len(records), "person"), first, is_simulated=is_simulated)
    return Result(
        title=name,
        table=_by_person_and_set(records, found),
        worded=_genes_found(records, found),
        draw=partial(scores_chart, values, heading),
        methods=sentences(
            f"A set's score is {METHODS[method]}. It needs values of {min_found:.0%} of the genes.",
            _credits(sets),
        ),
        n_persons=len(records),
        is_simulated=is_simulated,
        exclusions=persons.exclusions,
        warnings=[
            *([f"{lacking}: {some_of(unscored)}."] if unscored else []),
            *found.cautions(records),
            *pooling_cautions(connection, records),
        ],
    )


def compare_gene_sets(
    scope: Scope,
    by: VariableLike,
    group: Any,
    reference: Any,
    gene_sets: GeneSets,
    correlation: float | None,
    min_genes: int,
) -> Result:
    sets = choose_gene_sets(scope.connection, gene_sets)
    unused = unused_samples(scope.connection, cohort_persons(scope.connection, scope.cohort).records)
    found = between_persons(scope, by, group, reference, unused, moderated=True)
    if not len(found.persons):
        raise nobody_left(found.exclusions)
    tests = gene_set_enrichment(scope.connection, found, sets, correlation=correlation, min_genes=min_genes)
    table = as_estimates(tests, "gene_set", "difference", pd.Series(len(found.persons), tests.index))
    worded = worded_estimates(table, "Gene set", "Difference in mean z")
    worded.insert(
        2, "Genes found", [f"{a} of {b}" for a, b in table[["n_genes_found", "n_genes"]].to_numpy()]
    )
    split, warnings = found.groups.split, list(found.warnings)
    if n_untested := len(sets) - len(table):
        warnings.append(f"Not tested, for too few measured genes: {counted(n_untested, 'gene set')}.")
    if n_partial := int((2 * table["n_genes_found"] < table["n_genes"]).sum()):
        warnings.append(f"Fewer than half of the genes were found of {counted(n_partial, 'tested set')}.")
    if any(isinstance(part, ByScore | ByExpression) for part in scope.variable(by).contents()):
        warnings.append("The groups were made from expression, so sets with the same genes differ by design.")
    if correlation is not None:
        warnings.append(f"The p-value is too small for a set whose genes correlate above {correlation:g}.")
    name = f"Gene sets by {mid_sentence(split.title)}"
    drawn = f"the {MOST_SETS_TESTED} with the smallest p of " if len(table) > MOST_SETS_TESTED else ""
    notes = [drawn + counted(len(table), "set"), counted(len(found.persons), "person")]
    heading = title(name, *notes, is_simulated=found.is_simulated)
    how = "as estimated within groups" if correlation is None else f"taken as {correlation:g}"
    return Result(
        title=f"{name}, {found.group} against {mid_sentence(found.reference)}",
        table=table,
        worded=worded.assign(**{"Leading genes": table["leading_genes"]}),
        draw=partial(gene_sets_chart, table, found.group, found.reference, heading),
        methods=sentences(
            split.method,
            f"The moderated t-tests of {counted(len(found.genes), 'gene')}"
            f"{', within each study,' if found.is_stratified else ''} were turned into z-statistics. Each "
            f"set with at least {min_genes} of those genes was compared with the other genes by CAMERA (Wu "
            f"and Smyth 2012), with the correlation between its genes {how}.",
            _credits(sets),
            Q_VALUES,
        ),
        n_persons=len(found.persons),
        is_simulated=found.is_simulated,
        exclusions=found.exclusions,
        warnings=warnings,
    )


def mutational_signatures(scope: Scope, among: str | list[str] | None, min_calls: int) -> Result:
    connection = scope.connection
    catalog = read_catalog(connection, [among] if isinstance(among, str) else among or [])
    fit = BySignature(FIT, min_calls=min_calls, among=catalog.names)
    persons = cohort_persons(connection, scope.cohort, [fit, SEQUENCED])
    found = fit_exposures(connection, persons.records, catalog, min_calls)
    persons = persons.with_value(Reading("Fit", found.cosine, why_missing=found.why_missing))
    if not len(records := persons.records):
        raise nobody_left(persons.exclusions)
    shares, is_simulated = found.shares.loc[records.index], bool(records["is_simulated"].any())
    shares = shares[shares.mean().loc[lambda means: means > 0].sort_values(ascending=False).index]
    fits = records[_IDS].assign(n_calls=found.n_calls, cosine_similarity=found.cosine)
    table = fits.join(_stacked(shares, "signature", "share")).reset_index(drop=True)
    summary = {
        "Signature": shares.columns,
        "Found in": [share(n, len(shares)) for n in (shares > 0).sum()],
        "Mean share": list(map(percent, shares.mean())),
        "Median share where found": list(map(percent, shares.where(shares > 0).median())),
    }
    quality = f"median cosine similarity {fits['cosine_similarity'].median():.2f}"
    heading = title("Mutational signatures", counted(len(fits), "person"), quality, is_simulated=is_simulated)
    return Result(
        title="Mutational signatures",
        table=table.assign(n_attributed=table["share"] * table["n_calls"]),
        worded=pd.DataFrame(summary),
        draw=partial(signatures_chart, shares, fits["n_calls"], fits["cosine_similarity"], heading),
        methods=sentences(found.method, f"The fits had a {quality}."),
        n_persons=len(records),
        is_simulated=is_simulated,
        exclusions=persons.exclusions,
        warnings=[
            *([] if among else [_ALL_OFFERED]),
            *found.cautions(records),
            *pooling_cautions(connection, records),
        ],
    )


def _by_person_and_set(records: pd.DataFrame, found: SetScores) -> pd.DataFrame:
    rows = _stacked(found.values, "gene_set", "score")
    rows["n_genes"] = rows["gene_set"].map({each.name: len(each.genes) for each in found.sets})
    rows["n_genes_found"] = found.n_found.to_numpy().ravel()
    return records[_IDS].join(rows).reset_index(drop=True)


def _genes_found(records: pd.DataFrame, found: SetScores) -> pd.DataFrame:
    """A row per set and study."""
    rows = []
    for batch, values in found.values.loc[records.index].groupby(found.batch):
        quartiles, n_scored = values.quantile([0.5, 0.25, 0.75]), values.count()
        for each in found.sets:
            missing = found.missing(each, str(batch))
            rows.append(
                {
                    "Gene set": each.name,
                    "Study": batch,
                    "Persons": n_scored[each.name],
                    "Genes found": f"{len(each.genes) - len(missing)} of {len(each.genes)}",
                    "Median (quartiles)": with_interval(*quartiles[each.name]),
                    "Not found": some_of(missing, 10),
                }
            )
    return pd.DataFrame(rows)


def _stacked(wide: pd.DataFrame, name: str, value: str) -> pd.DataFrame:
    """A row for each cell, which keeps its row's label."""
    return wide.rename_axis(columns=name).stack().rename(value).reset_index(name)


def _credits(sets: list[GeneSet]) -> str:
    return f"Gene sets: {'; '.join(dict.fromkeys(each.credit for each in sets))}."
