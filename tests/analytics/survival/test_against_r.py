"""Curves, medians, means, tests and models against R's survival package."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from oncohort.analytics.survival import cox_regression, kaplan_meier, log_rank

ORACLE = Path(__file__).parent / "oracle"
CURVE = ["at_risk", "survival", "lower", "upper"]


def oracle(name):
    return pd.read_csv(ORACLE / f"{name}.csv")


def fitted(patients, by):
    return {key: kaplan_meier(rows["months"], rows["event"]) for key, rows in patients.groupby(by)}


def test_curves_with_ties_and_deaths_at_time_zero():
    curves = fitted(oracle("input"), ["case", "group"])
    for key, expected in oracle("curves").groupby(["case", "group"]):
        assert list(curves[key].steps["months"]) == list(expected["months"])
        assert_allclose(curves[key].at(expected["months"])[CURVE], expected[CURVE], atol=1e-9)


def test_medians_and_their_intervals():
    medians = [curve.median for curve in fitted(oracle("input"), ["case", "group"]).values()]
    assert_allclose(medians, oracle("medians")[["median", "lower", "upper"]])


def test_log_rank_plain_and_stratified():
    expected = oracle("log_rank").set_index("case")
    for case, rows in oracle("input").groupby("case"):
        plain = log_rank(rows["months"], rows["event"], rows["group"])
        by_study = log_rank(rows["months"], rows["event"], rows["group"], strata=rows["study"])
        assert_allclose([plain.chi_square, plain.p, by_study.chi_square, by_study.p], expected.loc[case])


def test_log_rank_with_strata_and_entries_that_tie_with_events():
    rows = oracle("input").query("5 <= case <= 7")
    found = log_rank(rows["months"], rows["event"], rows["group"], strata=rows["study"], entry=rows["entry"])
    assert_allclose(found.chi_square, oracle("log_rank_with_entry")["chi_square"])


def test_restricted_means():
    means = [curve.restricted_mean(3) for curve in fitted(oracle("input"), ["case", "group"]).values()]
    is_known = ~np.isnan(means).any(axis=1)  # R extends a curve past its last follow-up.
    assert is_known.sum() > 18
    assert_allclose(np.array(means)[is_known], oracle("restricted_means").iloc[is_known, 1:], atol=1e-9)


@pytest.mark.parametrize("case", ["plain", "strata", "entry"])
def test_cox_models_and_the_check_of_each_term_and_of_all(case):
    rows = oracle("input").query("case >= 7")
    options = {
        "strata": None if case == "plain" else rows["study"],
        "entry": rows["entry"] * (case == "entry"),
    }
    model = cox_regression(rows["months"], rows["event"], rows[["group", "dose"]], **options)
    checks = [*model.proportional_hazards.values(), model.overall_proportional_hazards]
    found = (
        model.estimates[["coefficient", "standard_error"]].dropna().assign(p=[check.p for check in checks])
    )
    assert_allclose(found, oracle("cox").set_index("case").loc[case], rtol=0, atol=1e-6)


@pytest.fixture
def reference(shared):
    return lambda name: pd.read_csv(shared / "reference" / "survival" / f"{name}.csv")


@pytest.mark.parametrize("analysis", ["plain", "delayed_entry"])
@pytest.mark.parametrize("stk11", [0, 1])
def test_real_curves(reference, analysis, stk11):
    patients = reference("input").query("STK11 == @stk11")
    entry = patients["entry"] if analysis == "delayed_entry" else None
    expected = reference("kaplan_meier").query(f"analysis == @analysis and group == 'STK11={stk11}'")
    curve = kaplan_meier(patients["months"], patients["event"], entry=entry)
    # R's summary gives the risk set at the next exit, which with late entry holds some who are not in yet.
    next_exits = [curve.months[curve.months >= tick].min() for tick in expected["months"]]
    found = curve.at(expected["months"]).assign(at_risk=curve.at(next_exits)["at_risk"])
    assert_allclose(found[CURVE], expected[CURVE], rtol=0, atol=1e-6)


def test_real_medians_and_restricted_means(reference):
    found = [
        (c.n_persons, c.n_events, *c.median, *c.restricted_mean(12))
        for c in fitted(reference("input"), "STK11").values()
    ]
    expected = reference("summaries").drop(columns="group")
    assert_allclose(found, expected, rtol=0, atol=1e-6)


def test_real_log_rank(reference):
    patients = reference("input")
    known = patients.dropna(subset="smoker")
    tests = [
        log_rank(patients["months"], patients["event"], patients["STK11"]),
        log_rank(patients["months"], patients["event"], patients["STK11"], strata=patients["study"]),
        log_rank(known["months"], known["event"], 2 * known["STK11"] + known["smoker"]),
    ]
    expected = reference("log_rank")[["chi_square", "p"]]
    assert_allclose(np.array(tests)[:, [0, 2]], expected, rtol=0, atol=1e-6)


@pytest.mark.parametrize("analysis", ["plain", "delayed_entry"])
def test_real_cox_models_and_their_proportional_hazards(reference, analysis):
    patients, expected = reference("input"), reference("cox").query("analysis == @analysis")
    options = {
        "strata": patients["study"],
        "entry": patients["entry"] if analysis == "delayed_entry" else None,
    }
    model = cox_regression(patients["months"], patients["event"], patients[expected["term"]], **options)
    checks = [check.p for check in model.proportional_hazards.values()]
    found = model.estimates[["coefficient", "standard_error", "p"]].assign(check=checks)
    assert_allclose(found, expected[["coef", "se", "p", "ph_test_p"]], rtol=0, atol=1e-6)
