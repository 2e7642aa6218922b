"""What the charts are given to draw. The dashboard's tests look at them in a browser."""

import json

import numpy as np
import pandas as pd
import pytest

from oncohort.analytics import OncohortError, connect
from oncohort.analytics.charts import network_chart, roc_chart, survival_chart
from oncohort.analytics.charts.style import PALETTE, VERMILION
from oncohort.analytics.charts.survival import MAX_TICKS, month_ticks
from oncohort.analytics.models.patient.results import model_results
from oncohort.analytics.survival import analyze_survival
from oncohort.analytics.variables import ByGene
from oncohort.analytics.variables.grouping import MAX_GROUPS
from tests.analytics.marts import marts, study


def data_with(chart, column):
    """The one dataset that has this column, from a spec that Altair has validated."""
    (rows,) = (rows for rows in chart.to_dict()["datasets"].values() if rows and column in rows[0])
    return pd.DataFrame(rows)


def chart_of(months, **columns):
    return survival_chart(analyze_survival(marts(study("a", months, **columns)), "PFS", split=ByGene("TP53")))


def test_a_curve_starts_at_one_drops_at_time_zero_and_runs_to_the_last_follow_up():
    chart = chart_of([0, 5, 10, 12], event=[True, True, False, False])
    path = data_with(chart, "order")[["months", "survival"]]
    assert path.to_numpy() == pytest.approx(np.array([[0, 1], [0, 0.75], [5, 0.5], [12, 0.5]]))
    table = chart.vconcat[1].data.set_index("months")["at_risk"]
    assert table.to_dict() == {0: 4, 2: 3, 4: 3, 6: 2, 8: 2, 10: 2, 12: 1}


def test_a_group_keeps_its_colour_when_the_other_is_absent():
    spec = json.dumps(chart_of([1, 2], TP53="mutated").to_dict())
    assert f'"domain": ["Mutated"], "range": ["{VERMILION}"]' in spec


def test_every_group_can_have_a_colour_of_its_own():
    assert len(set(PALETTE)) >= MAX_GROUPS


@pytest.mark.parametrize("is_simulated", [True, False])
def test_a_chart_says_whether_it_is_simulated(is_simulated):
    assert ("Simulated" in chart_of([1], is_simulated=is_simulated).title.subtitle) == is_simulated


@pytest.mark.parametrize("last", [0, 0.4, 9.9, 10, 59, 240, 600, 9000])
def test_ticks_are_few_and_cover_the_follow_up(last):
    ticks = month_ticks(last)
    assert ticks[0] == 0
    assert 2 <= len(ticks) <= MAX_TICKS + 1
    assert ticks[-1] + ticks[1] > last


def test_there_is_no_chart_of_nobody():
    with pytest.raises(OncohortError, match="Nobody is left"):
        chart_of([1], TP53="not_profiled")


@pytest.fixture
def tan(demo_workspace):
    with connect(demo_workspace.root) as connection:
        yield model_results(connection, "tan_evidence")


def test_the_network_draws_every_arc_from_its_parent_to_its_child(tan):
    chart = network_chart(tan)
    rows = data_with(chart, "centre").set_index("name")["row"]
    arcs = data_with(chart, "arc").groupby("arc")["y"].agg(["first", "last"])
    assert len(arcs) == len(tan.rows("model_edges")) == 2 * (len(rows) - 1) - 1
    for arc, ends in arcs.iterrows():
        assert list(ends) == pytest.approx(list(rows[arc.split(" → ")]), abs=0.3)


def test_the_area_under_each_drawn_curve_is_the_published_auc(tan):
    curves = data_with(roc_chart(tan), "curve").groupby("curve", sort=False)
    areas = [np.trapezoid(rows["true_positive_rate"], rows["false_positive_rate"]) for _, rows in curves]
    baselines = tan.rows("model_baselines", "cross_validation").set_index("baseline")["auc"]
    assert sorted(areas) == pytest.approx(sorted([tan.cross_validated("auc").value, *baselines]), abs=0.002)
