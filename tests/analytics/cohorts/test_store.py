import subprocess
import sys

import duckdb
import pytest

from oncohort.analytics import OncohortError, connect
from oncohort.analytics.cohorts import (
    Cohort,
    Field,
    Gene,
    Ids,
    Within,
    delete_cohort,
    load_cohort,
    save_cohort,
    saved_cohorts,
)
from oncohort.analytics.cohorts.encoding import from_token, to_token
from oncohort.analytics.cohorts.erasing import erase_ids_of_study
from oncohort.analytics.cohorts.store import unreadable_cohorts
from oncohort.analytics.storage.releases import current_release
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.releases.inputs import Inputs
from oncohort.orchestration.settings.file import load_settings
from tests.support.cli import environment, rows, succeed

NAME = "Zoë's ../KRAS"
KRAS = Cohort([Gene("KRAS")], NAME)
COUNT = "select count(*) as n from cohort_members where cohort = 'Zoë''s ../KRAS'"
FIRST_FORMAT = """{"format_version": 1, "kind": "cohort", "steps": [
    {"kind": "not", "filter": {"kind": "gene", "gene": "KRAS", "protein_changes": ["G12C"]}},
    {"kind": "field", "name": "tmb_per_mb", "at_least": 10}
]}"""


@pytest.fixture
def workspace(demo_workspace, tmp_path):
    """The demo's release, with no cohort saved."""
    for name in ["current", "releases", "oncohort.toml"]:
        (tmp_path / name).symlink_to(demo_workspace.root / name)
    (tmp_path / "cohorts").mkdir()
    return Workspace(tmp_path)


def test_save_replace_and_delete(workspace):
    save_cohort(KRAS, workspace)
    save_cohort(Cohort([Gene("EGFR")], "zo s kras"), workspace)
    assert sorted(file.name for file in workspace.cohorts.iterdir()) == ["zo_s_kras.json", "zo_s_kras_2.json"]
    with pytest.raises(OncohortError, match="already saved"):
        save_cohort(Cohort(name=NAME.upper()), workspace)
    assert load_cohort(NAME.lower(), workspace) == KRAS
    changed = save_cohort(KRAS.where(Field("sex", "male")), workspace, overwrite=True)
    delete_cohort("zo s kras", workspace)
    assert saved_cohorts(workspace) == {NAME: changed}
    with pytest.raises(OncohortError, match="needs a name"):
        save_cohort(Cohort(), workspace)


def test_a_file_of_the_first_format_opens(workspace):
    (workspace.cohorts / "old.json").write_text(FIRST_FORMAT, encoding="utf-8-sig")
    steps = [~Gene("KRAS", protein_changes="G12C"), Field("tmb_per_mb", at_least=10)]
    assert load_cohort("old", workspace) == Cohort(steps, "old")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (FIRST_FORMAT[:-9], "line 3"),
        (FIRST_FORMAT.replace('": 1,', '": 2,'), "Upgrade oncohort"),
        (FIRST_FORMAT.replace('"not"', '"nott"'), "Did you mean 'not'"),
        (FIRST_FORMAT.replace("at_least", "least"), "least"),
        ("[" * 100_000, "recursion"),
    ],
    ids=["cut", "newer", "kind", "key", "deep"],
)
def test_a_bad_file_is_named_and_hides_no_other(workspace, text, cause):
    save_cohort(KRAS, workspace)
    (workspace.cohorts / "bad.json").write_text(text)
    (problem,) = unreadable_cohorts(workspace)
    assert "bad.json" in problem and cause in problem
    with pytest.warns(UserWarning, match="bad.json"), connect(workspace.root) as connection:
        assert connection.execute(COUNT).fetchone()[0] > 0


def test_a_link_that_was_cut_is_refused():
    with pytest.raises(OncohortError, match="cut short"):
        from_token(to_token(KRAS)[:-6])


def test_sql_sees_a_saved_cohort_at_once_without_pandas(workspace):
    save_cohort(KRAS, workspace)
    with connect(workspace.root) as connection:
        assert rows(workspace, "sql", COUNT) == [{"n": KRAS.count(connection)}]
    command = [sys.executable, "-X", "importtime", "-m", "oncohort.orchestration", "sql", COUNT]
    imports = subprocess.run(command, env=environment(workspace), capture_output=True, text=True).stderr
    assert "cohorts.store" in imports and "pandas" not in imports
    assert rows(workspace, "sql", COUNT, "--release", current_release(workspace).release_id) == [{"n": 0}]


def test_other_clients_find_the_cohorts_in_the_release(demo_workspace):
    with duckdb.connect(current_release(demo_workspace).warehouse_file, read_only=True) as connection:
        sizes = dict(connection.sql("select cohort, count(*) from cohort_members group by all").fetchall())
        assert sizes == {
            name: saved.count(connection) for name, saved in saved_cohorts(demo_workspace).items()
        }
    assert len(sizes) == 4


def test_a_changed_cohort_calls_for_a_new_release(workspace):
    before = Inputs(workspace, load_settings(workspace)).fingerprint
    save_cohort(KRAS, workspace)
    assert Inputs(workspace, load_settings(workspace)).fingerprint != before


def test_purging_a_study_erases_its_ids(workspace):
    shared = succeed(
        workspace, "sql", "select min(patient_id) from patients where study_id like '%clinic'"
    ).stdout
    kept = [shared.split()[-1], "MEL001"]
    with connect(workspace.root) as connection:
        ((own,),) = connection.sql(
            "select max(sample_id) from samples where study_id like '%clinic'"
        ).fetchall()
    listed = Ids([*kept, own, "simulated_lung_clinic:gone"])
    save_cohort(Cohort([~Within(Cohort([listed]))], "listed"), workspace)
    erase_ids_of_study(workspace, "simulated_lung_clinic")
    assert load_cohort("listed", workspace).steps == (~Within(Cohort([Ids(kept)])),)
