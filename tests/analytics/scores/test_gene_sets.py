"""Scores of gene sets, and their enrichment between groups."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from oncohort.analytics import OncohortError
from oncohort.analytics.cohorts.encoding import decode, encode
from oncohort.analytics.exploration.calls import Call
from oncohort.analytics.exploration.explorer import Exploration
from oncohort.analytics.variables import ByScore
from tests.analytics.marts import marts, study

INTERFERON = ["CXCL10", "CXCL9", "HLA-DRA", "IDO1", "IFNG", "STAT1"]
GENES = [*INTERFERON, *(f"G{number}" for number in range(194))]
SETS = {"RAISED": GENES[10:30], "TOGETHER": GENES[30:50], "PLAIN": GENES[50:70]}
N = 40


@pytest.fixture(scope="module")
def values():
    """Study b is on another scale, lacks a gene, and has a gap in one sample and most of another."""
    random = np.random.default_rng(0)
    ids = [f"{name}-{number}" for name in "ab" for number in range(N)]
    values = pd.DataFrame(random.normal(5, 1, (2 * N, len(GENES))), ids, GENES)
    values.loc[ids[1::2], SETS["RAISED"]] += 1
    values[SETS["TOGETHER"]] += random.normal(0, 2, (2 * N, 1))
    values = values.round(1)
    values.iloc[N:] *= 3
    values.loc[ids[N:], "HLA-DRA"] = values.loc["b-0", "IDO1"] = np.nan
    values.loc["b-1", INTERFERON[2:]] = np.nan
    return values


@pytest.fixture(scope="module")
def everyone(values):
    studies = [study(name, range(1, N + 1), sex=["female", "male"] * (N // 2)) for name in "ab"]
    connection = marts(*studies, study("unmeasured", [1], sex="male"))
    cells = values.stack().dropna().rename_axis(["sample_id", "gene"]).reset_index(name="value")
    sets = [("ours", name, gene) for name, genes in SETS.items() for gene in genes]
    connection.register("cells", cells)
    connection.register("sets", pd.DataFrame([*sets, ("theirs", "Plain", "G1"), ("theirs", "Plain", "G2")]))
    connection.execute("""
        create or replace table expression as select sample_id[1] as study_id, * from cells;
        create or replace view expression_features as select distinct study_id, gene from expression;
        create or replace view expression_scales as select distinct study_id from expression;
        create or replace table gene_sets (collection, gene_set, gene) as from sets;
        create or replace table gene_names (name, gene) as values ('MIG', 'CXCL9'), ('CXCL9', 'CXCL9');
        create or replace table reference_versions (collection text, origin text, version text, credit text);
    """)
    return Exploration(connection)


def read(cohort, variable):
    return cohort.frame([variable]).table.iloc[:, -1].dropna()


def test_the_mean_z_score_is_within_a_study_whoever_is_in_the_cohort(everyone, values):
    by_study = values[INTERFERON].groupby(values.index.str[0])
    expected = by_study.transform(lambda gene: (gene - gene.mean()) / gene.std()).mean(axis=1).drop("b-1")
    assert read(everyone, "score:interferon_gamma").to_dict() == pytest.approx(expected.to_dict())
    men = read(everyone.where(sex="male"), "Score: Interferon-Gamma")
    assert len(men) == N - 1 and men.to_dict() == pytest.approx(expected[men.index].to_dict())


def test_the_rank_score_is_the_scaled_mean_rank_with_ties_shared(everyone, values, monkeypatch):
    monkeypatch.setattr("oncohort.analytics.variables.scores.expression._CELLS_AT_ONCE", 5000)
    ranks = values.rank(axis=1)[INTERFERON]
    n, n_all = ranks.count(axis=1), values.count(axis=1)
    lowest, highest = (n + 1) / 2, (2 * n_all - n + 1) / 2
    expected = ((ranks.mean(axis=1) - lowest) / (highest - lowest) - 0.5).drop("b-1")
    assert read(everyone, "rank_score:interferon_gamma").to_dict() == pytest.approx(expected.to_dict())


def test_each_platform_of_a_study_is_standardized_apart(everyone):
    connection = everyone.connection.cursor()
    connection.execute("""
        create temp view expression_scales as select 'a' as study_id from range(2);
        create temp view clinical_attributes as
            select *, 'platform' as attribute, 'GPL' || (sex = 'male')::int as value from patient_records;
    """)
    table = Exploration(connection).where(study_id="a").frame(["sex", "score:RAISED"]).table
    assert table.groupby("sex")["score:RAISED"].mean().tolist() == pytest.approx([0, 0])


def test_a_result_tells_the_genes_found_and_who_has_no_score(everyone):
    result = everyone.survival("PFS", by="score:interferon_gamma")
    assert result.exclusions == {
        "Interferon-gamma score: 2 of 6 genes usable, and `min_found` is 0.5": 1,
        "No expression values": 1,
    }
    said = " ".join(result.warnings)
    assert "5 of 6 genes in b. Not measured, or constant: HLA-DRA." in said
    assert "fewer genes in 1 sample of b" in said and "Ayers" in " ".join(result.methods)
    assert "b-1" in read(everyone, ByScore("interferon_gamma", min_found=0.3))
    table = everyone.scores(["built_in", "raised"]).table.set_index(["gene_set", "sample_id"])
    assert table.loc["interferon_gamma", "n_genes_found"][["a-0", "b-0", "b-2"]].tolist() == [6, 4, 5]
    assert table.loc["RAISED", "score"].to_dict() == pytest.approx(read(everyone, "score:RAISED").to_dict())


def test_a_list_of_genes_however_it_is_typed_is_a_filter_that_can_be_stored(everyone):
    expected = read(everyone, ByScore(["CXCL9", "IFNG"]))
    for text in ["score:cxcl9 ifng", "score: MIG, IFNG, CXCL9", "score:[CXCL9;IFNG]"]:
        assert read(everyone, text).equals(expected)
    high = everyone.where("score:CXCL9 IFNG > 0.5")
    assert len(high) == (expected > 0.5).sum() > 0
    assert decode(json.loads(json.dumps(encode(high.cohort)))) == high.cohort


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("score:interferon gama", "Did you mean 'interferon_gamma'"),
        ("score:IFNG response", "these are not known: response"),
        ("score:plain", "Write 'ours/PLAIN' or 'theirs/Plain'"),
        ("score:[ ]", "has no genes"),
        ("interferon gamma", "score:interferon_gamma"),
        ("signature:SBS4", "add reference signatures"),
    ],
)
def test_a_name_that_is_not_understood_is_refused(everyone, text, message):
    with pytest.raises(OncohortError, match=message):
        everyone.frame([text])


def test_enrichment_without_correlation_is_a_t_test_of_the_genes_statistics(everyone):
    genes = everyone.compare_expression("sex").table.set_index("term")
    z = np.sign(genes["estimate"]) * stats.norm.isf(genes["p_value"] / 2)
    table = everyone.compare_gene_sets("sex", gene_sets="ours", correlation=0).table.set_index("term")
    for name, members in SETS.items():
        test = stats.ttest_ind(z[members], z.drop(members))
        found = table.loc[name, ["p_value", "lower", "upper"]].tolist()
        assert found == pytest.approx([test.pvalue, *test.confidence_interval()], rel=1e-6, abs=0)


def test_enrichment_allows_for_genes_that_go_together(everyone, values):
    cohort = everyone.where(study_id="a")
    result = cohort.compare_gene_sets("sex", gene_sets=SETS)
    table = result.table.set_index("term")
    assert table.query("q_value < 0.05 and estimate > 0").index.tolist() == ["RAISED"]
    together = values.iloc[:N][SETS["TOGETHER"]]
    pairs = (together - together.groupby(np.arange(N) % 2).transform("mean")).corr().to_numpy()
    correlation = pairs[np.triu_indices(20, 1)].mean()
    assert table.loc["TOGETHER", "correlation"] == pytest.approx(correlation)
    naive = cohort.compare_gene_sets("sex", gene_sets=SETS, correlation=0).table.set_index("term")
    widths = (table["upper"] - table["lower"]) / (naive["upper"] - naive["lower"])
    assert widths["TOGETHER"] == pytest.approx(np.sqrt((1 + 19 * correlation) * 0.9 + 0.1), rel=0.04)
    again = everyone.run(Call.from_stored(json.loads(json.dumps(result.call.to_stored()))))
    pd.testing.assert_frame_equal(again.table, result.table)
    assert "RAISED" in result.chart.to_json()
