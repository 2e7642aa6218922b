"""Any filter is a variable, any variable is a filter, and a string names either."""

import json

import numpy as np
import pandas as pd
import pytest

from oncohort.analytics import OncohortError
from oncohort.analytics.cohorts import Cohort, Field, Gene, choices
from oncohort.analytics.cohorts.encoding import from_json, from_token, to_token
from oncohort.analytics.exploration.explorer import Exploration
from oncohort.analytics.variables import ByField
from tests.analytics.marts import marts, study


@pytest.fixture(scope="module")
def everyone():
    """A to H. `shoe_size` stands for a column that a later release adds."""
    records = study(
        "a",
        range(1, 9),
        person_id=list("ABCDEFGH"),
        cancer_type=["nsclc"] * 4 + ["melanoma"] * 4,
        tmb_per_mb=[0, 2, 4, 8, 16, 32, 64, None],
        age_years=[50, 60, 70, 80, 89, 40, 65, None],
        age_bound=[None] * 4 + [">"] + [None] * 3,
        smoking=["never", "former", "current", None] * 2,
        best_response=["CR", "PD", "SD", None] * 2,
        has_prior_therapy=pd.array([True, False, None, True] * 2, dtype="boolean"),
        STK11=["mutated", "wild_type", "not_profiled", "wild_type"] * 2,
        ENTRY=[1, 2, 3, None] * 2,
        shoe_size=range(36, 44),
    )
    return Exploration(marts(records))


def persons(cohort):
    return "".join(sorted(cohort.frame("sex").table["person_id"])) if len(cohort) else ""


def values(everyone, variable):
    return everyone.frame([variable]).table.iloc[:, 3].astype(object).fillna("?").tolist()


@pytest.mark.parametrize(
    ("text", "meet", "do_not"),
    [
        ("stk11", "AE", "BDFH"),
        ("STK11 = no", "BDFH", "AE"),
        ("has_prior_therapy", "ADEH", "BF"),
        ("has prior therapy", "ADEH", "BF"),
        ("has_prior_therapy = True", "ADEH", "BF"),
        ("best_response != PD", "ACEG", "BF"),
        ("age_years >= 65", "CDEG", "ABF"),
        ("age_years > 95", "", "ABCDFG"),
        ("attribute:entry < 2", "AE", "BCFG"),
    ],
)
def test_a_string_is_a_filter_and_a_variable_with_the_same_sides(everyone, text, meet, do_not):
    assert persons(everyone.where(text)) == meet
    assert persons(everyone.where(~everyone.variable(text))) == do_not
    assert values(everyone, text) == [
        True if p in meet else False if p in do_not else "?" for p in "ABCDEFGH"
    ]
    saved = from_json(json.dumps({"format_version": 1, "steps": [text]}), "A file")
    assert persons(Exploration(everyone.connection, saved)) == meet


def test_a_column_that_no_list_names_is_a_field(everyone, monkeypatch):
    monkeypatch.setattr("oncohort.analytics.cohorts.fields.field_names", lambda: ["shoe_size"])
    assert persons(everyone.where("shoe_size >= 42")) == "GH"
    assert persons(everyone.where(shoe_size=[36, 37])) == "AB"
    assert values(everyone, "shoe_size") == list(range(36, 44))
    assert "shoe_size" in choices.fields(everyone.connection)


def test_recoding_merging_and_logging(everyone):
    smoking = everyone.variable("smoking")
    assert values(everyone, smoking.merge(["former", "current"], "Ever"))[:4] == [
        "Never",
        "Ever",
        "Ever",
        "?",
    ]
    assert values(everyone, smoking.recode({"never": "No", "former": None}))[:4] == [
        "No",
        "?",
        "Current",
        "?",
    ]
    assert values(everyone, everyone.variable("tmb_per_mb").log()) == ["?", 1, 2, 3, 4, 5, 6, "?"]


def test_ratios_are_against_the_first_level_in_sorted_order_or_the_one_named(everyone):
    first = everyone.survival("PFS", by="smoking").table.set_index("level")
    named = everyone.survival("PFS", by=everyone.variable("smoking").against("never")).table.set_index(
        "level"
    )
    assert (set(first["reference"]), set(named["reference"])) == ({"Current"}, {"Never"})
    assert named["estimate"]["Current"] == pytest.approx(1 / first["estimate"]["Never"])


def test_a_cut_within_groups_is_a_filter_that_a_link_can_hold(everyone):
    top = everyone.variable("tmb_per_mb").cut(percentiles=80, within="cancer_type")
    assert values(everyone, top) == [*["Bottom 80%"] * 3, "Top 20%", *["Bottom 80%"] * 2, "Top 20%", "?"]
    linked = from_token(to_token(everyone.where(top.is_in("high")).cohort))
    assert persons(Exploration(everyone.connection, linked)) == "DG"
    assert persons(everyone.where(~top.is_in("high"))) == "ABCEF"


def test_a_cut_in_a_filter_is_made_among_those_who_have_the_values(everyone):
    high = everyone.variable("tmb_per_mb").cut().is_in("high")
    assert persons(everyone.where(high, cancer_type="nsclc")) == "CD"


def test_a_variable_compared_with_a_number_is_a_filter(everyone):
    assert persons(everyone.where(everyone.variable("tmb_per_mb").log() >= 4)) == "EFG"
    assert persons(everyone.where((ByField("age_years") < 65) & "STK11")) == "A"


def test_a_series_made_from_a_frame_is_a_variable_and_a_filter(everyone):
    table = everyone.frame(["tmb_per_mb", "shoe_size"]).table
    score = (table["tmb_per_mb"] + table["shoe_size"]).rename("Score")
    assert values(everyone, score) == [36, 39, 42, 47, 56, 73, 106, "?"]
    assert persons(everyone.where(score.dropna() > 50)) == "EFG"
    result = everyone.survival("PFS", by=pd.Series({"a-0": "x", "a-1": "y", "a-2": "x", "typo": "y"}))
    assert result.n_persons == 3
    assert any("matched nobody: typo" in warning for warning in result.warnings)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda c: c.where("tmb > 3"), "Did you mean 'tmb_per_mb'"),
        (lambda c: c.where("age_years > old"), "needs a number"),
        (lambda c: c.where("smoking"), "not a yes or no"),
        (lambda c: c.where(smoking="nevr").table1(), "Nobody is in this cohort.*Did you mean 'never'"),
        (lambda c: c.frame("attribute:ENTY"), "Did you mean 'ENTRY'"),
        (lambda c: c.frame(c.variable("smoking").log()), "not a number"),
        (lambda c: c.frame(c.variable("smoking").against("pipe")), "no level 'pipe'"),
        (lambda c: c.frame(pd.Series(np.arange(8))), "does not say whose"),
        (lambda c: c.survival("PFS", by="nlr"), "Nobody is left.*ratio unknown"),
        (lambda c: c.survival("PSF"), "no endpoint"),
        (lambda c: Cohort(["STK11"]).sql(), "needs a connection"),
    ],
)
def test_a_mistake_gets_a_plain_message(everyone, mistake, message):
    with pytest.raises(OncohortError, match=message):
        mistake(everyone)


def test_the_released_names_are_what_strings_stand_for(everyone):
    cohort = everyone.where("STK11", "age_years >= 65", cancer_type="nsclc").cohort
    assert cohort.steps == (Field("cancer_type", "nsclc"), Gene("STK11"), Field("age_years", at_least=65))
