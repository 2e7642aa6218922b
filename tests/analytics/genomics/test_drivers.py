"""Drivers, pathways and queries in the oncoprint, the pairs and the protein view."""

import pytest

from oncohort.analytics import OncohortError
from oncohort.analytics.charts import oncoprint_chart, protein_chart
from oncohort.analytics.cohorts import Cohort, Field
from oncohort.analytics.comparison import co_occurrence
from oncohort.analytics.genomics import oncoprint, protein_mutations
from oncohort.analytics.variables import ByAlterations, ByField, ByGene
from oncohort.analytics.variables.naming import resolve
from tests.support.altered import altered_marts

WHOLE = Cohort([Field("study_id", "whole")])


@pytest.fixture
def marts(tmp_path_factory):
    return altered_marts(tmp_path_factory.getbasetemp())


def test_the_default_oncoprint_has_driver_genes_by_pathway_and_counts_every_kind(marts):
    found = oncoprint(marts, cohort=WHOLE, tracks=[ByField("study_id")])
    rows = found.rows.set_index("name")
    # Four mutated, one amplified and one fused. d's A1000V and intragenic variant are no drivers.
    assert rows.loc["EGFR"].tolist() == ["RTK-RAS", 6, 5, 6]
    assert (rows["pathway"] != rows["pathway"].shift()).sum() == rows["pathway"].nunique()
    chart = oncoprint_chart(found)
    assert "hotspots (built in)" in str(chart.title.subtitle)
    genes, track = (layer.encoding.color.to_dict()["scale"]["range"] for layer in chart.layer[:2])
    assert not set(genes) & set(track)
    cells = chart.layer[0].data.set_index("text")["strength"]
    assert cells["EGFR: missense, A1000V"] != cells["EGFR: missense, T790M (driver)"]


def test_whoever_was_profiled_for_part_of_a_row_is_in_its_share_only_if_asked(marts):
    whole, partial = (oncoprint(marts, ["STK11: TRUNC HOMDEL"], partial=flag) for flag in (False, True))
    assert [found.rows.loc[0, "n_profiled"] for found in (whole, partial)] == [7, 10]
    assert "Profiled for only part of STK11: TRUNC HOMDEL: 3 persons" in whole.warnings[-1]


def test_pairs_of_queries_are_counted_among_those_profiled_for_both(marts):
    pairs = co_occurrence(marts, ["BRAF", "EGFR: DRIVER"]).pairs
    assert pairs.iloc[0, :6].tolist() == ["BRAF: MUT", "EGFR: DRIVER", 3, 0, 2, 3]


def test_a_stem_is_labelled_with_all_that_it_counts(marts):
    found = protein_mutations(marts, "KRAS")
    assert found.residues[["n_persons", "label"]].values.tolist() == [[5, "G12 (3 changes)"]]
    assert protein_chart(found).layer[0].encoding.x.to_dict()["scale"]["domain"] == [0, found.length]


def test_a_protein_can_show_only_what_a_query_asks(marts):
    found = protein_mutations(marts, "EGFR: DRIVER")
    assert (set(found.changes["protein_change"]), found.n_mutated) == (
        {"T790M", "L858R", "E709_T710delinsD"},
        3,
    )
    with pytest.raises(OncohortError, match="one gene's mutations"):
        protein_mutations(marts, "WNT pathway")


def test_a_string_is_a_gene_before_it_is_a_gene_set(marts):
    names = ["TP53", "cell cycle", "CCNE1: EXP > 2"]
    assert [resolve(marts, name) for name in names] == [ByGene("TP53"), *map(ByAlterations, names[1:])]
    for text, hint in [
        ("LKB1", "LKB1 is STK11"),
        ("KRAS G12C", "'KRAS: G12C'"),
        ("KRAS, TP53", r"\[KRAS TP53\]"),
    ]:
        with pytest.raises(OncohortError, match=hint):
            resolve(marts, text)
