"""Saved analyses: their files, and the cohorts that they follow."""

import json

import numpy as np
import pandas as pd
import pytest

from oncohort.analytics import OncohortError, delete_analysis, saved_analyses
from oncohort.analytics.cohorts import delete_cohort
from oncohort.analytics.exploration.explorer import Exploration
from oncohort.analytics.exploration.store import unreadable_analyses
from oncohort.analytics.storage.workspace import Workspace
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
