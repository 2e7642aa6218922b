import numpy as np
import pandas as pd
import pytest

from oncohort.analytics import OncohortError
from oncohort.analytics.survival import kaplan_meier, log_rank


def test_whoever_leaves_at_a_tick_is_at_risk_at_it():
    assert list(kaplan_meier([0, 5, 10], [1, 0, 1]).at([0, 5, 10, 11])["at_risk"]) == [3, 2, 1, 0]


def test_a_death_at_time_zero_is_in_the_curve_and_the_table():
    start = kaplan_meier([0, 1, 2, 3], [1, 1, 0, 0]).at(0).iloc[0]
    assert (start["at_risk"], start["survival"]) == (4, pytest.approx(0.75))


def test_with_late_entry_the_count_at_risk_rises_from_zero_and_falls():
    curve = kaplan_meier([6, 8, 10], [1, 1, 0], entry=[1, 2, 4])
    assert list(curve.at([0, 3, 5, 7, 9, 11])["at_risk"]) == [0, 2, 3, 2, 1, 0]


def test_censor_marks_lie_on_the_curve_after_a_tied_death():
    marks = kaplan_meier([1, 2, 2, 4], [0, 1, 0, 0]).censor_marks
    assert list(marks["months"]) == [1, 2, 4]
    assert list(marks["survival"]) == pytest.approx([1, 2 / 3, 2 / 3])


def test_past_the_last_follow_up_the_curve_is_unknown_unless_it_is_zero():
    assert np.isnan(kaplan_meier([1, 2], [1, 0]).at(3)["survival"][0])
    assert kaplan_meier([1, 2], [1, 1]).at(3)["survival"][0] == 0


def test_without_events_the_median_is_not_reached():
    curve = kaplan_meier([3, 4], [False, False])
    assert np.isnan(curve.median).all()
    assert curve.at(4)["survival"][0] == 1


def test_a_group_of_one_has_a_median_and_no_interval():
    assert kaplan_meier([7], [True]).median == pytest.approx((7, np.nan, np.nan), nan_ok=True)


@pytest.mark.parametrize(
    ("months", "event", "cause"),
    [
        ([], [], "one event flag per time"),
        ([1, 2], [1], "one event flag per time"),
        ([1, -12.2], [1, 1], "zero or more"),
        ([1, np.nan], [1, 1], "must be known"),
        ([1, 2], [1, np.nan], "true .1. or false"),
        ([1, 2], [1, 2], "true .1. or false"),
        ([1, 2], pd.array([True, None]), "true .1. or false"),
    ],
)
def test_unusable_follow_up_is_refused(months, event, cause):
    with pytest.raises(OncohortError, match=cause):
        kaplan_meier(months, event)


def test_entry_must_precede_exit():
    with pytest.raises(OncohortError, match="time of entry"):
        kaplan_meier([1, 2], [1, 1], entry=[0, 2])


@pytest.mark.parametrize(
    ("months", "event", "group", "strata"),
    [
        ([1, 2, 3], [1, 1, 1], "aaa", None),
        ([1, 2, 3], [0, 0, 0], "aab", None),
        ([1, 2, 3], [0, 1, 1], "abb", None),
        ([2, 2], [1, 1], "ab", None),
        ([1, 2, 3, 4], [1, 1, 1, 1], "abcd", list("xxyy")),
    ],
    ids=["one group", "no event", "gone before any event", "all die at once", "no shared stratum"],
)
def test_there_is_no_test_where_nothing_can_be_compared(months, event, group, strata):
    assert log_rank(months, event, list(group), strata=strata) is None


def test_a_group_that_is_gone_before_any_event_costs_no_degree_of_freedom():
    without = log_rank([2, 3, 4, 5], [1, 1, 1, 0], list("abab"))
    assert log_rank([1, 2, 3, 4, 5], [0, 1, 1, 1, 0], list("cabab")) == without
    assert without.degrees_of_freedom == 1


def test_a_tiny_p_is_not_rounded_to_zero():
    assert 0 < log_rank(range(200), [1] * 200, [0] * 100 + [1] * 100).p < 1e-30


def test_an_unknown_group_is_refused():
    with pytest.raises(OncohortError, match="known group"):
        log_rank([1, 2], [1, 1], ["a", None])
