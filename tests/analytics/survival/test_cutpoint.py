import numpy as np
import pytest

from oncohort.analytics.charts import survival_chart
from oncohort.analytics.survival import BestCut, analyze_survival, best_cutpoint, cutpoint, log_rank
from oncohort.analytics.variables import ByField
from tests.analytics.marts import marts, study


def null_data(random, n):
    return random.exponential(10, n).round(1), random.random(n) < 0.7, random.normal(size=n)


@pytest.mark.parametrize("max_permuted", [1000, 0], ids=["shuffled", "normal limit"])
def test_on_null_data_the_corrected_test_rejects_about_one_in_twenty(monkeypatch, max_permuted):
    monkeypatch.setattr(cutpoint, "MAX_PERMUTED", max_permuted)
    random = np.random.default_rng(0)
    found = [best_cutpoint(*null_data(random, 100), n_draws=199, seed=run).corrected_p for run in range(1000)]
    # Three standard errors of 1,000 runs.
    assert np.mean(np.array(found) <= 0.05) == pytest.approx(0.05, abs=0.021)


def test_on_null_data_the_plain_test_at_the_best_cut_rejects_far_more_often():
    random, plain = np.random.default_rng(0), []
    for months, event, values in (null_data(random, 200) for _ in range(100)):
        plain.append(
            log_rank(months, event, values > best_cutpoint(months, event, values, n_draws=1).value).p
        )
    assert np.mean(np.array(plain) < 0.05) > 0.25


def test_a_planted_threshold_is_found_and_the_figure_has_the_corrected_p():
    random = np.random.default_rng(0)
    ages = random.integers(40, 90, 300)
    connection = marts(study("a", random.exponential(np.where(ages > 75, 2, 10)), age_years=ages))
    analysis = analyze_survival(connection, "PFS", split=ByField("age_years"), cut=BestCut())
    assert analysis.cutpoint.value == pytest.approx(75, abs=2)
    assert list(analysis.curves) == [f"{sign} {analysis.cutpoint.value:g} years" for sign in "≤>"]
    assert "corrected p < 0.001" in survival_chart(analysis).title.subtitle
    assert "too optimistic" in analysis.warnings[0]


@pytest.mark.parametrize(
    "columns", [{"age_years": [50] * 19 + [60]}, {"age_years": range(20), "event": False}]
)
def test_with_nothing_to_search_the_median_is_used_and_said_to_be(columns):
    connection = marts(study("a", range(20), **columns))
    analysis = analyze_survival(connection, "PFS", split=ByField("age_years"), cut=BestCut())
    assert analysis.cutpoint is None
    assert analysis.warnings[-1].endswith("the median is used.")
