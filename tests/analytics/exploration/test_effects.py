"""Regressions, subgroups and meta-analyses, beside statsmodels on the same persons."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.stats import chi2
from statsmodels.stats.meta_analysis import combine_effects

from oncohort.analytics import OncohortError
from oncohort.analytics.exploration.calls import Call
from oncohort.analytics.exploration.explorer import Exploration
from oncohort.analytics.exports import to_svg
from oncohort.analytics.stats.pooling import heterogeneity, pool
from oncohort.analytics.survival import Entry
from tests.analytics.marts import marts, random_study, study


@pytest.fixture(scope="module")
def records():
    random, studies = np.random.default_rng(0), []
    for name, effect in [("a", -1.5), ("b", 0), ("c", 1.5)]:
        sex = random.choice(["female", "male"], 120)
        columns = {
            "sex": sex,
            "age_years": np.where(random.random(120) < 0.1, np.nan, random.normal(65, 9, 120)),
            "objective_response": random.logistic(size=120) < effect * (sex == "male"),
        }
        studies.append(random_study(name, 120, random, **columns))
    return pd.concat(studies, ignore_index=True)


@pytest.fixture(scope="module")
def everyone(records):
    return Exploration(marts(records))


def peer(outcome, terms, rows):
    """The coefficients, their errors and the log-likelihood, without any intercept."""
    if outcome == "PFS":
        fit = smf.phreg(f"months ~ {terms}", rows, status=rows["event"], ties="efron").fit()
        return fit.params, fit.bse, fit.llf
    fit = smf.logit(f"y ~ {terms}", rows.assign(y=rows[outcome].astype(int))).fit(disp=False)
    return fit.params.to_numpy()[1:], fit.bse.to_numpy()[1:], fit.llf


def assert_ratios(table, coefficients, errors):
    expected = np.exp([coefficients, coefficients - 1.959964 * errors, coefficients + 1.959964 * errors])
    np.testing.assert_allclose(table[["estimate", "lower", "upper"]].to_numpy(float).T, expected, rtol=1e-6)


@pytest.mark.parametrize("outcome", ["PFS", "objective_response"])
def test_a_model_with_an_interaction_and_each_term_alone(everyone, records, outcome):
    result = everyone.regression(
        outcome, "sex", adjust="age_years", interactions="study_id", one_at_a_time=True
    )
    table, rows = result.table.set_index("term"), records.dropna(subset="age_years")
    coefficients, errors, larger = peer(outcome, "sex * study_id + age_years", rows)
    crossed = [f"sex × study_id: Male × {name}" for name in "bc"]  # noqa: RUF001
    assert_ratios(
        table.loc[["sex: Male", "study_id: b", "study_id: c", *crossed, "age_years"]], coefficients, errors
    )
    smaller = peer(outcome, "sex + study_id + age_years", rows)[2]
    assert table.loc[crossed[0], "p_interaction"] == pytest.approx(chi2.sf(2 * (larger - smaller), 2))
    assert_ratios(table.loc[["sex: Male (unadjusted)"]], *peer(outcome, "sex", records)[:2])
    assert table.loc[["sex: Male (unadjusted)", "sex: Male"], "n"].tolist() == [len(records), len(rows)]


def test_logistic_strata_are_intercepts_and_one_with_a_single_outcome_changes_nothing(records):
    nobody = study("d", [1, 2], sex=["female", "male"], objective_response=False)
    result = Exploration(marts(records, nobody)).regression("objective_response", "sex", strata="study_id")
    coefficients, errors, _ = peer("objective_response", "sex + study_id", records)
    assert_ratios(result.table, coefficients[:1], errors[:1])
    assert "an intercept for each stratum of study" in " ".join(result.methods)


@pytest.mark.parametrize("outcome", ["PFS", "objective_response"])
def test_each_subgroup_is_a_model_of_its_own_and_unknown_is_in_none(everyone, records, outcome):
    result = everyone.subgroups(outcome, "sex", ["STK11", "study_id"], adjust="age_years")
    table, rows = result.table.set_index("term"), records.dropna(subset="age_years")
    profiled = rows[rows["STK11"] != "not_profiled"]
    for term, members in [("All persons", rows), ("STK11: Mutated", rows[rows["STK11"] == "mutated"])]:
        coefficients, errors, _ = peer(outcome, "sex + age_years", members)
        assert_ratios(table.loc[[term]], coefficients[:1], errors[:1])
        assert table.loc[term, "n"] == len(members)
    larger, smaller = (peer(outcome, f"sex {sign} STK11 + age_years", profiled)[2] for sign in "*+")
    assert table.loc["STK11: Mutated", "p_interaction"] == pytest.approx(chi2.sf(2 * (larger - smaller), 1))
    assert f"STK11 is unknown for {len(rows) - len(profiled)} persons" in " ".join(result.warnings)


@pytest.mark.parametrize("outcome", ["PFS", "objective_response"])
def test_persons_of_one_kind_give_the_same_when_they_share_a_row(everyone, records, outcome):
    # A category is counted by kind, and the same values as a number person by person.
    as_number = (records["sex"] == "male").astype(float).set_axis(records["person_id"])
    merged, apart = (
        everyone.subgroups(outcome, by, "STK11", adjust="KRAS", strata="study_id").table
        for by in ("sex", as_number)
    )
    assert apart["contrast"][0] == "+1"
    pd.testing.assert_frame_equal(merged.select_dtypes("number"), apart.select_dtypes("number"), rtol=1e-7)


def test_subgroups_keep_the_strata_and_the_clock(everyone):
    clock = {"strata": "study_id", "entry": Entry("ENTRY"), "landmark": 1}
    found = everyone.subgroups("PFS", "STK11", "sex", **clock).table.set_index("level").loc["Male"]
    expected = everyone.where(sex="male").survival("PFS", "STK11", **clock).table.iloc[0]
    assert found[["estimate", "lower", "n"]].tolist() == pytest.approx(
        expected[["estimate", "lower", "n"]].tolist()
    )


def test_a_meta_analysis_pools_the_studies_that_have_an_estimate(records):
    men = study("d", [1, 2], sex="male", objective_response=[True, False])
    result = Exploration(marts(records, men)).meta_analysis("objective_response", "sex", method="DL")
    fits = np.array([peer("objective_response", "sex", rows)[:2] for _, rows in records.groupby("study_id")])
    expected = combine_effects(fits[:, 0, 0], fits[:, 1, 0] ** 2, method_re="dl")
    means = np.array(
        [[expected.mean_effect_fe, expected.mean_effect_re], [expected.sd_eff_w_fe, expected.sd_eff_w_re]]
    )
    assert_ratios(result.table[result.table["is_pooled"]], *means)
    assert result.heterogeneity[:2] == pytest.approx((expected.tau2, expected.i2)) and expected.i2 > 0.5
    assert result.exclusions == {"No estimate in their study": 2}


@pytest.mark.parametrize(
    ("by_moments", "expected"),
    [
        (False, (0.09719292702, 0.5308589608, -0.2378552005, 0.1834291985)),
        (True, (0.08682224873, 0.5026894486, -0.2405796906, 0.1778178542)),
    ],
)
def test_random_effects_are_those_of_metafor(by_moments, expected):
    # From metafor 4.8's `rma`, iterated to a threshold of 1e-12.
    estimates, variances = np.array([[-0.9, -0.35, 0.1, 0.45, -0.6, 0.2], [0.2, 0.03, 0.08, 0.15, 0.05, 0.4]])
    spread = heterogeneity(estimates, variances, by_moments=by_moments)
    assert (*spread[:2], *pool(estimates, variances, spread.tau_squared)[:2]) == pytest.approx(
        expected, rel=1e-8
    )


def test_reml_has_its_closed_forms():
    # With equal variances it is the estimates' variance less theirs. With two studies it is that of moments.
    estimates = np.array([-1.0, 0.2, 0.3, 1.4])
    assert heterogeneity(estimates, np.full(4, 0.1)).tau_squared == pytest.approx(estimates.var(ddof=1) - 0.1)
    assert heterogeneity(estimates[:2], np.array([0.1, 0.5])).tau_squared == pytest.approx((1.2**2 - 0.6) / 2)
    assert heterogeneity(estimates, np.full(4, 5.0)).tau_squared == 0


@pytest.mark.parametrize(
    "analyse",
    [
        lambda c: c.regression("objective_response", adjust=["KRAS", "sex"], interactions=[("KRAS", "sex")]),
        lambda c: c.subgroups("pfs", "KRAS", ["age_years", "sex"]),
        lambda c: c.meta_analysis("PFS", "age_years", "KRAS"),
    ],
)
def test_a_result_counts_everyone_draws_and_can_be_made_again(everyone, analyse):
    result = analyse(everyone)
    assert result.n_persons + sum(result.exclusions.values()) == len(everyone)
    assert "ratio (95% CI)" in (drawing := to_svg(result.chart)) and "NaN" not in drawing
    again = everyone.run(Call.from_stored(json.loads(json.dumps(result.call.to_stored()))))
    pd.testing.assert_frame_equal(again.table, result.table)


def said(method, outcome, columns):
    usual = {"sex": ["female", "male"] * 4, "objective_response": [True, True, False, False] * 2}
    cohort = Exploration(marts(study("a", range(1, 9), **usual | columns)))
    try:
        result = getattr(cohort, method)(outcome, "sex", *(["KRAS"] if method == "subgroups" else []))
    except OncohortError as error:
        return str(error)
    assert np.isfinite(result.table[["estimate", "lower", "upper", "p_value"]].to_numpy(float)).all()
    assert "nan" not in repr(result).lower() and result.chart.to_dict(validate=False)
    return " ".join(result.warnings)


@pytest.mark.parametrize("method", ["regression", "subgroups", "meta_analysis"])
@pytest.mark.parametrize(
    ("outcome", "columns", "messages"),
    [
        ("PFS", {}, ["Too few events"]),
        ("PFS", {"event": False}, ["Nobody here had the event"]),
        ("PFS", {"event": [True, False] * 4}, ["No finite hazard ratio"]),
        ("PFS", {"sex": "male"}, ["Constant", "Everyone here has the same sex"]),
        ("PFS", {"sex": pd.array([None] * 8, dtype="str")}, ["Left out: Sex unknown"]),
        ("OS", {}, ["no endpoint 'OS'"]),
        ("objective_response", {"objective_response": [True, False] * 4}, ["No finite odds ratio"]),
        ("objective_response", {"objective_response": True}, ["the same objective response (Yes)"]),
        ("age_years", {"age_years": range(60, 68)}, ["Cut age"]),
    ],
)
def test_what_cannot_be_estimated_is_said_plainly(method, outcome, columns, messages):
    text = said(method, outcome, columns)
    assert any(message in text for message in messages), text


def test_a_number_that_separates_the_outcome_has_no_odds_ratio():
    records = study("a", range(40), age_years=np.arange(40.0), objective_response=np.arange(40) > 24)
    result = Exploration(marts(records)).regression("objective_response", "age_years")
    assert result.table.empty and "No finite odds ratio" in result.warnings[0]


def test_a_term_that_absorbs_an_empty_cell_of_an_interaction_is_withheld(records):
    rows = records[(records["study_id"] == "a") | ((records["study_id"] == "b") & (records["sex"] == "male"))]
    result = Exploration(marts(rows)).regression("PFS", "sex", interactions="study_id")
    assert result.table["term"].tolist() == ["sex: Male"]


def test_terms_that_nobody_has_together_are_still_fitted_one_at_a_time(records):
    is_first = records["study_id"] == "a"
    apart = records.assign(sex=records["sex"].where(is_first), age_years=records["age_years"].mask(is_first))
    result = Exploration(marts(apart)).regression("PFS", adjust=["sex", "age_years"], one_at_a_time=True)
    assert result.table["model"].tolist() == ["unadjusted"] * 2
    assert result.warnings[0].startswith("There is no adjusted model. Nobody has every value")
    assert result.n_persons == result.table["n"].sum()


def test_a_test_of_interaction_on_few_events_is_called_unreliable(everyone, records):
    few = Exploration(marts(records[:24]))
    warned = [
        "may be too small" in " ".join(c.subgroups("PFS", "KRAS", "sex").warnings) for c in (few, everyone)
    ]
    assert warned == [True, False]
