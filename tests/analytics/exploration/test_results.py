"""What every analysis of `explore` promises of its result."""

import json

import numpy as np
import pandas as pd
import pytest

from oncohort.analytics import OncohortError
from oncohort.analytics.exploration.calls import Call
from oncohort.analytics.exploration.explorer import Exploration
from oncohort.analytics.survival import cox_regression
from tests.analytics.marts import marts, random_study, study


@pytest.fixture(scope="module")
def everyone():
    random = np.random.default_rng(0)
    columns = {
        "age_years": random.normal(65, 9, 80),
        "sex": ["female", "male"] * 40,
        "CD8A": random.random(80),
    }
    studies = [random_study(name, 80, random, **columns) for name in "ab"]
    return Exploration(marts(*studies, study("again", [1], person_id="a-0", age_years=99)))


@pytest.mark.parametrize(
    "analyse",
    [
        lambda c: c.frame(["age_years", "STK11"]),
        lambda c: c.table1(by="STK11", variables=["age_years", "sex"]),
        lambda c: c.survival("pfs", ["KRAS", "sex"], adjust=c.variable("age_years").log(), strata="study_id"),
        lambda c: c.screen_genes("PFS"),
        lambda c: c.compare_genes(c.variable("sex").recode({"male": "Men"})),
        lambda c: c.compare_expression("sex"),
        lambda c: c.co_occurrence(["KRAS", "TP53"]),
    ],
)
def test_a_result_is_short_counts_everyone_and_can_be_made_again(everyone, analyse, monkeypatch):
    cohort = everyone.where("age_years >= 55")
    result = analyse(cohort)
    assert len(result.table) and len(repr(result)) < 2500
    assert result.n_persons + sum(result.exclusions.values()) == len(cohort)
    stored = Call.from_stored(json.loads(json.dumps(result.call.to_stored())))
    assert stored == result.call
    monkeypatch.setattr("oncohort.analytics.explore", lambda: everyone, raising=False)
    exec(stored.python(), names := {})
    pd.testing.assert_frame_equal(names["result"].table, result.table)


def test_the_adjusted_model_is_that_of_the_frame(everyone):
    result = everyone.survival("PFS", by="STK11", adjust=["age_years"], strata=["study_id"])
    rows = everyone.frame(["STK11", "age_years"]).table.dropna()
    rows = rows.merge(everyone.connection.sql("from survival").df())
    terms = rows[["STK11", "age_years"]].astype(float)
    expected = cox_regression(rows["months"], rows["event"], terms, strata=rows["study_id"]).estimates
    assert result.table["term"].tolist() == ["STK11: Mutated", "age_years"]
    assert result.table["estimate"].tolist() == pytest.approx(expected["hazard_ratio"].tolist())
    assert set(result.table["n"]) == {len(rows)}
    assert "Cox model of STK11, age, stratified by study" in " ".join(result.methods)
    pd.testing.assert_frame_equal(everyone.run(result.call).table, result.table)


def test_a_result_is_saved_by_its_ending_and_users_text_stays_text(everyone, tmp_path):
    result = everyone.survival("PFS", by=everyone.variable("sex").recode({"male": "<b>Men"}))
    assert len(pd.read_csv(result.save(tmp_path / "table.CSV"))) == 1
    assert "<svg" in (shown := result._repr_html_())
    assert "&lt;b&gt;Men" in shown and "<b>" not in shown
    with pytest.raises(OncohortError, match="must end in one of"):
        result.save(tmp_path / "table.xyz")
    with pytest.raises(OncohortError, match="cannot be written"):
        result.save(tmp_path / "nowhere" / "table.csv")


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"sex": "male"}, "Everyone here has the same sex"),
        ({"event": False}, "Nobody here had the event"),
        ({"event": [True, False] * 3}, "No finite hazard ratio"),
    ],
)
def test_where_there_is_no_estimate_a_warning_says_why(columns, message):
    records = study("a", range(1, 7), **{"sex": ["female", "male"] * 3} | columns)
    result = Exploration(marts(records)).survival("PFS", by="sex")
    assert result.table.empty
    assert message in " ".join(result.warnings)
    assert "Too few events" in repr(result) and "nan" not in repr(result).lower()
