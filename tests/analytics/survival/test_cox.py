"""Cox models where the data are awkward. `test_against_r` has the ordinary ones."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from statsmodels.duration.hazard_regression import PHReg

from oncohort.analytics import OncohortError
from oncohort.analytics.survival import adjust_survival, analyze_survival, cox_regression, tables
from oncohort.analytics.variables import ByField, ByGene
from tests.analytics.marts import marts, random_study, study


@pytest.fixture
def persons():
    random = np.random.default_rng(0)
    dose = random.lognormal(0, 1.2, 150)
    months = random.exponential(10 * np.exp(-0.2 * dose)).round(1)
    return pd.DataFrame(
        {"months": months, "event": random.random(150) < 0.8, "dose": dose, "site": [*"abc"] * 50}
    )


def fit(persons, *columns, **options):
    return cox_regression(persons["months"], persons["event"], persons[list(columns)], **options)


def test_it_equals_statsmodels_own_model(persons):
    peer = PHReg(persons["months"], persons[["dose"]], persons["event"], strata=persons["site"], ties="efron")
    expected, found = (
        peer.fit(method="bfgs", gtol=1e-10),
        fit(persons, "dose", strata=persons["site"]).estimates,
    )
    assert_allclose(
        found.loc[0, ["coefficient", "standard_error"]].astype(float), [*expected.params, *expected.bse], 1e-6
    )


def test_the_unit_of_a_covariate_does_not_matter(persons):
    scaled = fit(persons.assign(dose=persons["dose"] * 1e9 + 1e12), "dose").estimates
    assert_allclose(scaled["p"], fit(persons, "dose").estimates["p"], rtol=1e-5)


def test_a_term_that_says_nothing_new_is_named_and_changes_no_other(persons):
    model = fit(
        persons.assign(twice=2 * persons["dose"], same=0.1),
        "dose",
        "twice",
        "same",
        "site",
        strata=persons["site"],
    )
    alone = fit(persons, "dose", strata=persons["site"])
    assert list(model.estimates["note"]) == ["", *["not estimable"] * 2, "reference", *["not estimable"] * 2]
    assert model.estimates.loc[0, "hazard_ratio"] == pytest.approx(alone.estimates.loc[0, "hazard_ratio"])
    assert "twice, same, site (b), site (c)" in model.warnings[0]


@pytest.mark.parametrize("eventless", ["a", "c"])
def test_a_group_without_events_has_no_ratio_and_spoils_no_other(persons, eventless):
    persons["event"] &= persons["site"] != eventless
    model, without = fit(persons, "dose", "site"), fit(persons[persons["site"] != eventless], "dose", "site")
    assert model.estimates["note"].iloc[-1] == "no finite estimate"
    assert model.estimates.loc[0, "p"] == pytest.approx(without.estimates.loc[0, "p"], rel=1e-3)


def test_curves_that_cross_fail_the_check_of_proportional_hazards():
    random = np.random.default_rng(0)
    months = np.concatenate([random.weibull(0.6, 100), random.weibull(3, 100)])
    model = cox_regression(months, [True] * 200, pd.DataFrame({"arm": ["early"] * 100 + ["late"] * 100}))
    assert model.warnings == ["arm: hazards are not proportional (p < 0.001), so its ratio is an average."]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"event": False}, "at least one event"),
        ({"dose": [np.nan] + [1] * 149}, "missing in dose"),
        ({"dose": [f"ID{n}" for n in range(150)]}, "50 coefficients"),
    ],
)
def test_an_unusable_model_is_refused(persons, change, cause):
    with pytest.raises(OncohortError, match=cause):
        fit(persons.assign(**change), "dose")


def test_adjusting_counts_whom_it_leaves_out_and_keeps_numbers_whole():
    random = np.random.default_rng(0)
    ages = [None] * 5 + list(random.integers(40, 80, 55))
    connection = marts(
        *(random_study(name, 60, random, age_years=ages, TP53=["wild_type", "mutated"] * 30) for name in "ab")
    )
    analysis = analyze_survival(connection, "PFS", split=ByGene("TP53"))
    adjusted = adjust_survival(connection, analysis, [ByField("age_years"), ByGene("TP53")])
    known = analysis.persons.dropna(subset="age_years")
    expected = fit(known, "group", "age_years", strata=known["study_id"])
    assert_allclose(adjusted.model.estimates["hazard_ratio"], expected.estimates["hazard_ratio"])
    assert (adjusted.exclusions, adjusted.n_strata) == ({"Age unknown": 10}, 2)
    assert list(tables.hazard_ratio_table(adjusted)["Term"]) == [
        "TP53: Wild type",
        "TP53: Mutated",
        "Age (+1 year)",
    ]
    assert "TP53 is in the model once" in adjusted.warnings[-1]


def test_a_covariate_that_nobody_has_is_named():
    connection = marts(study("a", [1, 2]))
    with pytest.raises(OncohortError, match="Left out: Age unknown"):
        adjust_survival(connection, analyze_survival(connection, "PFS"), [ByField("age_years")])
