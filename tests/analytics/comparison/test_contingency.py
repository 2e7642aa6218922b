import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats
from statsmodels.stats.contingency_tables import StratifiedTable, Table2x2

from oncohort.analytics.comparison.contingency import association, fisher_exact


def one(*strata):
    return association(*np.array(strata).T[..., None]).iloc[0].to_list()


@given(st.lists(st.lists(st.integers(0, 40), min_size=4, max_size=4), min_size=1, max_size=5))
def test_fishers_test_equals_scipys(tables):
    expected = [stats.fisher_exact(np.reshape(table, (2, 2))).pvalue for table in tables]
    assert_allclose(fisher_exact(*np.array(tables).T), expected)


def test_one_table_has_woolfs_interval():
    peer = Table2x2(np.array([[12, 5], [7, 30]]))
    assert one([12, 5, 7, 30])[:3] == pytest.approx([peer.oddsratio, *peer.oddsratio_confint()])


def test_strata_equal_statsmodels_and_one_without_information_changes_nothing():
    strata = [[12, 5, 7, 30], [3, 20, 1, 40]]
    peer = StratifiedTable([np.reshape(table, (2, 2)) for table in strata])
    expected = [peer.oddsratio_pooled, *peer.oddsratio_pooled_confint(), peer.test_null_odds(True).pvalue]
    assert one(*strata, [4, 9, 0, 0]) == pytest.approx(expected)


@pytest.mark.parametrize("strata", [[[0, 9, 5, 5]], [[0, 9, 5, 5], [0, 4, 3, 3]]])
def test_an_empty_cell_gives_a_finite_ratio(strata):
    ratio, lower, upper, _ = one(*strata)
    assert 0 < lower < ratio < 0.2 < upper < np.inf


def test_an_empty_margin_is_no_test():
    assert np.isnan(one([3, 4, 0, 0])).all()
