import numpy as np
import pytest
from sklearn.metrics import brier_score_loss, roc_auc_score

from oncohort.analytics.models.metrics import auc, brier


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
