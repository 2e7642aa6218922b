import numpy as np
import pytest
from scipy.special import logit
from scipy.stats import binomtest
from sklearn.metrics import brier_score_loss, roc_auc_score
from statsmodels.discrete.discrete_model import Logit

from oncohort.analytics.stats.metrics import auc, auc_difference, brier, calibration_slope, observed_rate


@pytest.fixture
def tied_scores():
    random = np.random.default_rng(0)
    outcome = random.random(80) < 0.4
    return outcome, (0.7 * random.random(80) + 0.2 * outcome).round(1)


def test_auc_and_its_interval_equal_delongs_definition_over_all_pairs(tied_scores):
    outcome, score = tied_scores
    wins = (np.sign(score[outcome, np.newaxis] - score[~outcome]) + 1) / 2
    variance = sum(wins.mean(axis=axis).var(ddof=1) / wins.shape[1 - axis] for axis in (0, 1))
    area, margin = roc_auc_score(outcome, score), 1.959964 * variance**0.5
    assert auc(outcome, score) == pytest.approx((area, area - margin, area + margin))


def test_an_interval_stays_within_zero_and_one():
    assert auc([0, 0, 0, 1, 1, 1], [1, 2, 4, 3, 5, 6]).upper == 1


def test_brier_score(tied_scores):
    estimate = brier(*tied_scores)
    assert estimate.lower < estimate.value < estimate.upper
    assert estimate.value == pytest.approx(brier_score_loss(*tied_scores))


def test_a_paired_difference_equals_delongs_definition(tied_scores):
    outcome, score = tied_scores
    other = score + np.random.default_rng(1).normal(size=80) / 5
    ours, theirs = (np.sign(each[outcome, np.newaxis] - each[~outcome]) / 2 for each in (score, other))
    gains = ours - theirs
    margin = 1.959964 * sum(gains.mean(axis).var(ddof=1) / gains.shape[1 - axis] for axis in (0, 1)) ** 0.5
    assert auc_difference(outcome, score, other) == pytest.approx(
        gains.mean() + np.array([0, -margin, margin])
    )


def test_calibration_slope_and_observed_rate_equal_the_libraries(tied_scores):
    outcome, probability = tied_scores[0], tied_scores[1].clip(0.05)
    fit = Logit(outcome, np.column_stack([np.ones(80), logit(probability)])).fit(disp=False)
    assert calibration_slope(outcome, probability) == pytest.approx(
        (fit.params[1], *fit.conf_int()[1]), abs=1e-4
    )
    assert observed_rate(outcome)[1:] == pytest.approx(
        binomtest(outcome.sum(), 80).proportion_ci(method="wilson")
    )
