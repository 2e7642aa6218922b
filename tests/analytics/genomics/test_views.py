"""The oncoprint and the protein view, and what their charts draw."""

import numpy as np
import pytest

from oncohort.analytics import OncohortError
from oncohort.analytics.charts import oncoprint_chart, protein_chart
from oncohort.analytics.exports import to_svg
from oncohort.analytics.genomics import oncoprint, protein_mutations
from oncohort.analytics.variables import ByField
from tests.analytics.marts import marts, random_study, study

M, W, N = "mutated", "wild_type", "not_profiled"


@pytest.fixture
def connection():
    columns = {"TP53": [N, W, M, M, N], "KRAS": [M, W, W, M, N], "is_sequenced": [True] * 4 + [False]}
    return marts(study("a", [1] * 5, sex=["male", "female", None, "male", None], **columns))


def test_persons_are_sorted_by_gene_and_not_profiled_is_not_wild_type(connection):
    connection.execute(
        """
        insert into mutations values ('a', 'a-3', 'TP53', 'TP53', true, 'R196*', 'Nonsense_Mutation');
        insert into copy_number values ('a', 'a-3', 'KRAS', 2), ('a', 'a-1', 'KRAS', 1);
        insert into structural_variants values ('a', 'a-1', 'EML4', 'TP53');
        """
    )
    found = oncoprint(connection, ["tp53", "KRAS"])
    assert found.table()[["patient_id", "TP53", "KRAS"]].values.tolist() == [
        ["a-3", "Truncating G12C, R196*", "Missense G12C; Amplification"],
        ["a-1", "Wild type; Structural variant EML4::TP53", "Wild type"],
        ["a-2", "Missense G12C", "Wild type"],
        ["a-0", "Not profiled", "Missense G12C"],
    ]
    assert found.genes.values.tolist() == [["TP53", 2, 3], ["KRAS", 2, 4]]
    assert found.exclusions == {"Not sequenced": 1}


def test_the_chart_draws_not_profiled_as_a_line_and_gives_the_denominators(connection):
    chart = oncoprint_chart(oncoprint(connection, tracks=[ByField("sex"), ByField("age_years")]))
    cells = chart.layer[0].data
    heights = (cells["bottom"] - cells["top"]).groupby(cells["value"]).max()
    assert heights["Not profiled"] < heights["No alteration"] / 10
    assert all(text in to_svg(chart) for text in ["67% of 3", "50% of 4", "Not profiled", "Female"])


def test_a_track_can_order_the_persons_with_the_unknown_last(connection):
    found = oncoprint(connection, tracks=[ByField("sex")], sort_by_track=True)
    assert list(found.columns["patient_id"]) == ["a-1", "a-3", "a-0", "a-2"]


def test_a_large_cohort_is_thinned_and_its_frequencies_are_not():
    connection = marts(random_study("a", 400, np.random.default_rng(0)))
    whole, thinned = oncoprint(connection), oncoprint(connection, max_columns=50)
    assert thinned.genes.equals(whole.genes)
    gene, n_mutated, _ = whole.genes.iloc[0]
    assert (thinned.alterations["gene"] == gene).sum() == pytest.approx(n_mutated / 8, abs=1)
    assert "50 of them drawn" in str(oncoprint_chart(thinned).title.subtitle)


@pytest.mark.parametrize(("genes", "cause"), [(["TP35"], "named 'TP35'"), (["TP53"] * 51, "at most 50")])
def test_unusable_genes_are_refused(connection, genes, cause):
    with pytest.raises(OncohortError, match=cause):
        oncoprint(connection, genes)


def test_changes_are_placed_at_their_first_residue_and_a_person_counts_once_there(connection):
    changes = ["G12D", "E746_A750del", "Gly13Cys", "X307_splice", "*394Lext*9", "c.88+1G>T", None]
    insert = "insert into mutations values ('a', 'a-0', 'KRAS', 'KRAS', true, ?, 'Splice_Site')"
    found = protein_mutations(connection.executemany(insert, [[change] for change in changes]), "kras")
    assert found.residues[["residue", "n_persons"]].values.tolist() == [
        [12, 2],
        [13, 1],
        [307, 1],
        [394, 1],
        [746, 1],
    ]
    assert found.changes["residue"].isna().sum() == 2
    svg = to_svg(protein_chart(found))
    assert "G12 (2 changes)" in svg and "2 mutated of 4 profiled persons" in svg
