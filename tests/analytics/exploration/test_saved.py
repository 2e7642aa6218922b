"""Saved analyses: their files, and the cohorts that they follow."""

import json

import numpy as np
import pandas as pd
import pytest

from oncohort.analytics import OncohortError, delete_analysis, saved_analyses
from oncohort.analytics.cohorts import Cohort, Ids, delete_cohort
from oncohort.analytics.exploration.calls import Call
from oncohort.analytics.exploration.explorer import Exploration
from oncohort.analytics.exploration.store import SavedAnalysis, erase_ids, unreadable_analyses
from oncohort.analytics.storage.workspace import Workspace
from oncohort.analytics.variables import Supplied
from oncohort.orchestration.analyses.output import estimates_of, work_out
from tests.analytics.marts import marts, random_study


@pytest.fixture(scope="module")
def connection():
    random = np.random.default_rng(0)
    return marts(*(random_study(name, 60, random, sex=["female", "male"] * 30) for name in "ab"))


@pytest.fixture
def everyone(connection, tmp_path):
    workspace = Workspace(tmp_path)
    workspace.settings_file.touch()
    return Exploration(connection, workspace=workspace)


def test_a_supplied_series_is_stored_whole(everyone):
    score = pd.Series(np.arange(60) / 7, index=[f"a-{n}" for n in range(60)], name="score")
    result = everyone.survival("PFS", by="sex", adjust=[score])
    result.save_as(" My  model ")
    pd.testing.assert_frame_equal(everyone.saved("my model").table, result.table, check_exact=True)
    assert json.loads((everyone.workspace.analyses / "my_model.json").read_text())["format_version"] == 1
    with pytest.raises(OncohortError, match="An analysis named 'MY MODEL' is already saved"):
        result.save_as("MY MODEL")
    delete_analysis("My model", everyone.workspace)
    with pytest.raises(OncohortError, match="no saved analysis 'My model'"):
        everyone.saved("My model")


def test_it_follows_its_saved_cohort_and_outlasts_it(everyone):
    cohort = everyone.where(study_id="a").save("Ours")
    cohort.survival("PFS").save_as("Median")
    cohort.where(sex="male").survival("PFS").save_as("Men")
    assert list(saved_analyses(everyone.workspace, cohort=cohort.cohort)) == ["Median"]
    everyone.where(study_id=["a", "b"]).save("Ours", overwrite=True)
    assert (everyone.saved("Median").n_persons, everyone.saved("Men").n_persons) == (120, 30)
    delete_cohort("Ours", everyone.workspace)
    assert everyone.saved("Median").n_persons == 60


@pytest.mark.parametrize(
    ("content", "cause"),
    [("{", "Expecting"), ('{"format_version": 9}', "Upgrade"), ('{"format_version": 1}', "needs a cohort")],
)
def test_a_bad_file_is_named_and_hides_no_other(everyone, content, cause):
    everyone.survival("PFS").save_as("Median")
    (everyone.workspace.analyses / "bad.json").write_text(content)
    (problem,) = unreadable_analyses(everyone.workspace)
    assert "bad.json" in problem and cause in problem
    assert list(saved_analyses(everyone.workspace)) == ["Median"]


def test_ids_are_erased_wherever_a_call_holds_them(everyone):
    score = pd.Series(range(60), index=[f"a-{n}" for n in range(60)], name="score").rename_axis("patient_id")
    cohort = everyone.where(~Ids(["a-7"]), "patient_id != a-7", patient_id=list(score.index)).save("Ours")
    cohort.survival("PFS", by="person_id = a-7", adjust=[score]).save_as("Model")
    erase_ids(everyone.workspace, lambda name: name == "a-7")
    stored = (everyone.workspace.analyses / "model.json").read_text()
    assert "a-7" not in stored and stored.count('"a-8"') == 2


def test_a_failure_says_why_without_quoting_ids(everyone, connection):
    gone = Supplied("score", ("SECRET-1", "SECRET-2"), (1, 2))
    output = work_out(connection, SavedAnalysis("Gone", Call(Cohort(), "table1", {"variables": [gone]})))
    assert "No ID of 'score' is known: (an ID), (an ID)." in output["saved_analyses"][0]["error"]


def test_repeated_terms_are_told_apart():
    table = pd.DataFrame({"term": [*"aaab"], "estimate": 1.0, "level": ["x", "y", "y", "z"], "note": ""})
    assert [row["term"] for row in estimates_of(table)] == ["a, x", "a, y", "a, y (2)", "b"]
