import numpy as np
import pandas as pd
import pytest
from scipy import stats

from oncohort.analytics import OncohortError, connect
from oncohort.analytics.cohorts import Cohort, Field
from oncohort.analytics.comparison import (
    baseline_table,
    co_occurrence,
    expression_differences,
    form_groups,
    gene_enrichment,
)
from oncohort.analytics.comparison.tables import worded_baseline
from oncohort.analytics.variables import ByField, ByGene
from tests.analytics.marts import marts, of, random_study, study

M, W, N = "mutated", "wild_type", "not_profiled"
COUNTS = ["n_mutated", "n_profiled", "n_mutated_reference", "n_profiled_reference"]
CELLS = ["n_both", "n_gene_only", "n_other_only", "n_neither"]


def by_sex(*studies):
    connection = marts(*studies)
    return connection, form_groups(connection, ByField("sex"))


def sexes(n_female, n_male):
    return {"months": [1] * (n_female + n_male), "sex": ["female"] * n_female + ["male"] * n_male}


def test_the_baseline_gives_shares_of_the_known_and_counts_the_unknown():
    smoking = ["never", "never", None, "ever", "ever", "never"]
    connection, groups = by_sex(
        study("a", **sexes(3, 3), age_years=[40, 50, 60, 61, 70, 80], smoking=smoking)
    )
    baseline = baseline_table(connection, groups, [ByField("age_years"), ByField("smoking")])
    assert worded_baseline(groups, baseline).values.tolist() == [
        [
            "Age, years",
            "Median (IQR)",
            "50 (45 to 55)",
            "70 (65.5 to 75)",
            "0.050",
            "0.099",
            "Kruskal-Wallis",
        ],
        ["Smoking", "Never smoked", "2 (100%)", "1 (33%)", "0.40", "0.40", "Fisher's exact"],
        ["", "Ever smoked", "0 (0%)", "2 (67%)", "", "", ""],
        ["", "Unknown", "1", "0", "", "", ""],
    ]


def test_a_median_that_rests_on_a_bound_is_marked():
    scores = {"pdl1_percent": [0, 10, 50, 0, 50, 50], "pdl1_bound": [None, None, ">=", None, ">=", ">="]}
    grades = {"ecog": [0, 2, 1, 1, 1, 1], "ecog_bound": [None, ">=", "<=", None, None, None]}
    connection, groups = by_sex(study("a", **sexes(3, 3), **scores, **grades))
    baseline = baseline_table(connection, groups, [ByField("pdl1_percent"), ByField("ecog")])
    assert worded_baseline(groups, baseline).iloc[:, 1:4].values.tolist() == [
        ["Median (IQR)", "10 (5 to ≥30)", "≥50 (≥25 to ≥50)"],
        ["ECOG 0", "1 (50%)", "0 (0%)"],
        ["ECOG 1", "0 (0%)", "3 (100%)"],
        ["ECOG 2 or worse", "1 (50%)", "0 (0%)"],
        ["Unknown", "1", "0"],
    ]
    assert "only a bound for 3" in baseline.warnings[0]
    assert Cohort([Field("pdl1_percent", at_least=50)]).count(connection) == 3
    assert Cohort([Field("pdl1_percent", below=75)]).count(connection) == 3
    assert Cohort([Field("ecog", 1)]).count(connection) == 3


@pytest.mark.parametrize(("n", "test"), [(30, "Chi-square"), (2, "Chi-square, simulated")])
def test_three_groups_with_small_counts_get_a_simulated_test(n, test):
    columns = {
        "pdl1_category": np.repeat(["negative", "low", "high"], n),
        "sex": ["female"] * n + ["male"] * 2 * n,
    }
    connection = marts(study("a", [1] * 3 * n, **columns))
    row = baseline_table(
        connection, form_groups(connection, ByField("pdl1_category")), [ByField("sex")]
    ).rows.iloc[0]
    # Of the 15 ways to place two women among six, 3 put both in one group.
    assert (row["test"], row["p"]) == (test, pytest.approx(3 / 15 if n == 2 else 0, abs=0.015))


def test_enrichment_counts_only_the_profiled_and_a_person_once():
    first = study("a", **sexes(4, 4), TP53=[W, W, M, N, M, M, N, N], KRAS=[M, M, W, W, N, N, N, N])
    connection, groups = by_sex(first, first.assign(study_id="copy"))
    found = gene_enrichment(connection, groups, min_mutated=1)
    assert found.genes[["gene", *COUNTS]].values.tolist() == [["TP53", 2, 2, 1, 3]]
    assert (found.group, found.reference, found.n_untested) == ("Male", "Female", 1)


def test_comparing_within_studies_removes_what_only_the_studies_differ_in():
    common = study("a", **sexes(10, 40), TP53=[M, M, M, M, W] * 10)
    connection, groups = by_sex(common, study("b", **sexes(40, 10), TP53=[M, W, W, W, W] * 10))
    assert gene_enrichment(connection, groups).genes.loc[0, "p"] < 0.001
    within = gene_enrichment(connection, groups, stratify_by_study=True).genes
    assert within.loc[0, ["odds_ratio", "p"]].to_list() == pytest.approx([1, 1])


def test_the_gene_that_defines_the_groups_is_not_tested():
    connection = marts(random_study("a", 60, np.random.default_rng(0)))
    found = gene_enrichment(connection, form_groups(connection, ByGene("TP53")))
    assert set(found.genes["gene"]) == {"KRAS", "STK11"}


@pytest.mark.parametrize(
    ("n_male", "sides", "cause"),
    [(0, [], "two groups"), (1, ["male"], "Did you mean 'Male'"), (1, ["Male", "Male"], "with itself")],
)
def test_sides_that_cannot_be_compared_are_refused(n_male, sides, cause):
    with pytest.raises(OncohortError, match=cause):
        gene_enrichment(*by_sex(study("a", **sexes(2, n_male))), *sides)


@pytest.mark.parametrize("by_study", [False, True])
def test_a_pair_is_counted_among_those_profiled_for_both(by_study):
    random = np.random.default_rng(0)
    records = pd.concat([random_study(name, 40, random) for name in "ab"], ignore_index=True)
    pairs = co_occurrence(marts(records), stratify_by_study=by_study).pairs
    assert len(pairs) == 3
    for _, pair in pairs.iterrows():
        table = pd.crosstab(records[pair["gene"]], records[pair["other"]]).loc[[M, W], [M, W]]
        assert list(pair[CELLS]) == list(table.to_numpy().ravel())
        assert (pair["p"] == pytest.approx(stats.fisher_exact(table).pvalue)) != by_study


def test_expression_in_one_study_is_welchs_test():
    values = np.random.default_rng(0).normal(size=12) * ([1] * 5 + [3] * 7)
    (row,) = expression_differences(*by_sex(study("a", **sexes(5, 7), CD8A=values))).genes.to_dict("records")
    peer = stats.ttest_ind(values[5:], values[:5], equal_var=False)
    assert [row["lower"], row["upper"], row["p"]] == pytest.approx([*peer.confidence_interval(), peer.pvalue])


def test_a_studys_scale_and_level_of_expression_change_nothing():
    values = np.random.default_rng(0).normal(size=24)
    first = study("a", **sexes(4, 8), CD8A=values[:12])
    plain, shifted = (
        expression_differences(*by_sex(first, study("b", **sexes(8, 4), CD8A=second))).genes
        for second in [values[12:], 100 * values[12:] + 500]
    )
    pd.testing.assert_frame_equal(plain, shifted)


def test_too_few_expression_values_are_counted_and_not_tested():
    found = expression_differences(*by_sex(study("a", **sexes(1, 5), CD8A=range(6))))
    assert (len(found.genes), found.n_untested) == (0, 1)


def test_real_enrichment_adds_up_to_the_warehouses_frequencies(real_workspace):
    with connect(real_workspace.root) as connection:
        groups = form_groups(connection, ByField("sex"), cohort=of("nsclc_pd1_msk_2018"))
        found = gene_enrichment(connection, groups).genes.set_index("gene")
        expected = connection.execute("from gene_frequencies where study_id = 'nsclc_pd1_msk_2018'").df()
    totals = found[COUNTS[:2]].to_numpy() + found[COUNTS[2:]].to_numpy()
    assert totals.tolist() == expected.set_index("gene").loc[found.index, COUNTS[:2]].values.tolist()
    assert len(set(totals[:, 1])) > 1
