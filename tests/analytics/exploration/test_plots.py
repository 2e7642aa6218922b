"""Any variable against any other, and the tests that go with survival curves."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score
from statsmodels.duration.survfunc import survdiff
from statsmodels.stats.proportion import proportion_confint

from oncohort.analytics import OncohortError
from oncohort.analytics.exploration.explorer import Exploration
from oncohort.analytics.exports import to_svg
from oncohort.analytics.stats.group_tests import median
from oncohort.analytics.stats.metrics import auc_difference, roc_points
from tests.analytics.marts import marts, random_study, study


@pytest.fixture(scope="module")
def records():
    random = np.random.default_rng(0)
    tmb = random.lognormal(1, 1.3, 150).round()
    columns = {
        "tmb_per_mb": tmb,
        "age_years": random.normal(65, 9, 150),
        "objective_response": random.logistic(size=150) < np.log1p(tmb) - 2,
        "smoking": random.choice(["never", "former", "current"], 150),
        "CD8A": random.random(150),
    }
    return random_study("a", 150, random, **columns)


@pytest.fixture(scope="module")
def everyone(records):
    return Exploration(marts(records))


def test_rates_are_of_the_outcome_whichever_comes_first(everyone, records):
    result = everyone.plot("objective_response", "STK11")
    counts = pd.crosstab(records["STK11"], records["objective_response"]).loc[["wild_type", "mutated"]]
    lower, upper = proportion_confint(counts[True], counts.sum(axis=1), method="wilson")
    assert result.table["term"].tolist() == ["Wild type", "Mutated"]
    np.testing.assert_allclose(result.table[["lower", "upper"]].T, [lower, upper])
    assert result.test == ("Fisher's exact", pytest.approx(stats.fisher_exact(counts).pvalue))
    assert result.exclusions == {"STK11 not profiled": 150 - counts.sum().sum()}
    pd.testing.assert_frame_equal(everyone.plot("STK11", "objective_response").table, result.table)


def test_boxes_a_scatter_and_an_roc_curve_have_their_tests(everyone, records):
    tmb, age, responded = records["tmb_per_mb"], records["age_years"], records["objective_response"]
    boxes = everyone.plot("tmb_per_mb", "objective_response")
    assert boxes.table["estimate"].tolist() == tmb.groupby(responded).median().tolist()
    assert boxes.test.p == pytest.approx(stats.mannwhitneyu(tmb[responded], tmb[~responded]).pvalue)
    assert everyone.plot("smoking", "tmb_per_mb").test.name == "Kruskal-Wallis"
    spearman, pearson = everyone.plot("age_years", "tmb_per_mb").table.to_dict("records")
    assert spearman["estimate"] == pytest.approx(tmb.rank().corr(age.rank()))
    assert (pearson["lower"], pearson["upper"]) == pytest.approx(
        stats.pearsonr(age, tmb).confidence_interval()
    )
    areas = everyone.plot("objective_response", ["tmb_per_mb", "age_years"], kind="roc").table
    assert areas["estimate"].tolist() == pytest.approx(
        [roc_auc_score(responded, each) for each in (tmb, age)]
    )
    gap, _, upper = auc_difference(responded, age, tmb)
    assert areas["p_against_first"][1] == pytest.approx(
        2 * stats.norm.sf(abs(gap) / (upper - gap) * 1.959964)
    )
    assert np.trapezoid(*roc_points(responded.to_numpy(), tmb.to_numpy()).T[::-1]) == pytest.approx(
        areas["estimate"][0]
    )


def test_the_interval_of_a_median_is_that_of_the_sign_test():
    assert median(np.arange(1.0, 21)) == (10.5, 6, 15)


@pytest.mark.parametrize(
    ("arguments", "kind", "printed"),
    [
        ({"x": "smoking"}, "rates", "Former"),
        ({"x": "STK11", "y": "objective_response"}, "rates", "Fisher"),
        ({"x": "smoking", "y": "tmb_per_mb"}, "boxes", "log scale"),
        ({"x": "age_years", "y": "tmb_per_mb"}, "scatter", "Spearman"),
        ({"x": "tmb_per_mb", "y": "objective_response", "kind": "roc"}, "roc", "AUC 0."),
        ({"x": "STK11", "y": ["expression:CD8A", "age_years"]}, "heatmap", "CD8A"),
    ],
)
def test_each_kind_draws_and_counts_everyone(everyone, arguments, kind, printed):
    result = everyone.plot(**arguments)
    assert result.kind == kind and result.methods
    assert result.n_persons + sum(result.exclusions.values()) == len(everyone)
    assert printed in (drawing := to_svg(result.chart)) and "NaN" not in drawing


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"x": "KRAS", "y": "sex"}, "There is no test"),
        ({"x": "sex", "y": "nlr"}, "There is no test"),
        ({"x": "age_years", "y": "nlr"}, "the same neutrophil"),
        ({"x": "KRAS", "y": "age_years", "kind": "roc"}, r"has Wild type (6)"),
        ({"x": "sex", "y": "KRAS", "kind": "boxes"}, "KRAS is not a number"),
        ({"x": "sex", "y": "pack_years"}, "Left out: Tobacco exposure unknown"),
        ({"x": "sex", "y": "age_years", "paired": True}, "needs 3 persons"),
        ({"x": "sex", "kind": "pie"}, "kind is one of"),
    ],
)
def test_what_cannot_be_compared_is_said_plainly(arguments, message):
    columns = {"sex": ["female", "male"] * 3, "nlr": 2.0, "age_years": range(60, 66), "pack_years": np.nan}
    try:
        said = repr(Exploration(marts(study("a", range(6), **columns))).plot(**arguments))
    except OncohortError as error:
        said = str(error)
    assert message in said and "nan" not in said.lower()


def test_each_two_curves_are_compared(everyone, records):
    result = everyone.survival("PFS", "smoking")
    two = records[records["smoking"] != "current"]
    expected = survdiff(
        two["months"].to_numpy(float), two["event"].to_numpy(), two["smoking"].to_numpy(object)
    )[1]
    pairs = result.pairwise_log_rank
    assert len(pairs) == 3 and pairs.loc[0, ["group", "reference"]].tolist() == ["Former", "Never"]
    assert pairs.loc[0, "p_value"] == pytest.approx(expected)
    assert "Pairwise log-rank tests: Former against Never" in repr(result)


def test_follow_up_is_how_long_the_dead_would_have_been_followed():
    # The median of all seven times is 4.
    records = study("a", [1, 2, 3, 4, 10, 20, 30], event=[True] * 4 + [False] * 3)
    assert Exploration(marts(records)).survival("PFS").median_follow_up.value == 20
    assert "follow-up in months (95% CI): not reached" in repr(
        Exploration(marts(records[:4])).survival("PFS")
    )
