"""What is said of a refresh is true, whatever is damaged or changing."""

import json
import shutil

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from oncohort.analytics import explore
from oncohort.analytics.storage.freshness import study_state
from oncohort.analytics.storage.releases import current_release, release_folders
from oncohort.orchestration.automation.refresh import refresh
from oncohort.orchestration.cli.status import print_status
from oncohort.orchestration.curation.dbt import Dbt
from oncohort.orchestration.releases.purge import purge_everywhere
from oncohort.orchestration.runtime.files import package_folder
from oncohort.orchestration.settings.file import load_settings
from oncohort.orchestration.sources.table.source import TableSource
from tests.support.cli import oncohort, one_error, succeed
from tests.support.small import edit, query, write_table


def cut_off(file):
    file.chmod(0o644)
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])


@pytest.fixture
def status(capsys):
    def run(workspace):
        capsys.readouterr()
        is_up_to_date = print_status(workspace)
        text = capsys.readouterr().out
        assert is_up_to_date == ("The release is behind" not in text)
        return text

    return run


def test_a_file_that_is_rewritten_while_it_is_read_is_not_published(small_copy, monkeypatch):
    write_table(small_copy, 150)
    land = TableSource.land

    def land_during_a_copy(source, landing):
        write_table(small_copy, 60)
        land(source, landing)
        write_table(small_copy, 150)

    with monkeypatch.context() as patch:
        patch.setattr(TableSource, "land", land_during_a_copy)
        refreshed = refresh(small_copy)
    assert refreshed.published is None and "ours.csv changed while it was read" in refreshed.failures["ours"]
    assert refresh(small_copy).published.studies["ours"]["n_patients"] == 150


def test_a_failed_build_shows_everywhere_and_runs_the_failure_command(small_copy, status, monkeypatch):
    succeed(small_copy, "status", "--check")
    edit(
        small_copy.settings_file,
        '# on_failure = "mail -s oncohort me@example.org"',
        'on_failure = "cat > told"',
    )
    write_table(small_copy, 50)
    assert "ours: its files or their reader have changed" in status(small_copy)

    def fail(*_):
        raise OSError("no room for $(touch ran)")

    monkeypatch.setattr(Dbt, "build", fail)
    with pytest.raises(OSError, match="no room"):
        refresh(small_copy)
    checked = oncohort(small_copy, "status", "--check")
    assert (
        checked.returncode == 1
        and "failed: no room" in checked.stdout
        and "not published yet" in checked.stdout
    )
    assert "failed: no room for $(touch ran)" in (small_copy.root / "told").read_text()
    assert not (small_copy.root / "ran").exists()
    monkeypatch.setenv("ONCOHORT_WORKSPACE", str(small_copy.root))
    page = AppTest.from_file(package_folder("oncohort.dashboards") / "app.py", default_timeout=60).run()
    shown = "".join(str(element.proto) for element in page.get("html"))
    assert "This release is behind" in shown and "no room" in shown and "Not published yet" in shown


def test_cut_off_files_are_named_and_a_refresh_mends_them(small_copy, status):
    first = current_release(small_copy)
    cut_off(small_copy.landing / "ours" / "state.json")
    assert "state.json is damaged" in status(small_copy)
    assert refresh(small_copy).failures == {} and study_state(small_copy, "ours").error is None

    cut_off(first.folder / "release.json")
    assert "release.json is damaged" in status(small_copy)
    assert "oncohort refresh" in one_error(oncohort(small_copy, "sql", "from patients"))
    second = refresh(small_copy).published
    assert second.models == first.models
    assert f"{first.release_id} (damaged)" in status(small_copy) and "behind" not in status(small_copy)
    assert "damaged" in one_error(oncohort(small_copy, "sql", "from patients", "--release", first.release_id))

    cut_off(second.warehouse_file)
    assert "warehouse.duckdb is missing or damaged" in status(small_copy)
    assert refresh(small_copy).published
    assert query(small_copy, "select count(*) from patients") == [(42,)]


def test_a_purge_leaves_no_id_in_logs_links_damaged_releases_or_the_build(small_copy):
    links = 'links = [["other+1:SECRET-1", "ours:p1"], ["other+1:SECRET-2", "ours:p2", "ours:p3"]]'
    edit(small_copy.settings_file, '# links = [["study_a:patient_1", "study_b:patient_9"]]', links)
    (small_copy.scratch / "serve.log").write_text("Warning: other+1: SECRET-1 has no age")
    scores = pd.Series({"other+1:SECRET-1": 1, "ours:p1": 2}, name="score")
    explore(small_copy.root).frame([scores]).save_as("Scores")
    cut_off(current_release(small_copy).folder / "release.json")
    purge_everywhere(small_copy, "other+1", lambda: refresh(small_copy, check_sources=False))
    assert load_settings(small_copy).persons.links == [["ours:p2", "ours:p3"]]
    assert len(release_folders(small_copy)) == 1
    assert explore(small_copy.root).saved("Scores").table["score"].dropna().tolist() == [2]
    # The model neither learned from the study nor scored it, so its first version stays.
    assert current_release(small_copy).models["ours"]["versions"] == [1, 2]
    written = [file for file in small_copy.root.rglob("*") if file.is_file() and file.stem != "other"]
    assert not [file for file in written if "other+1" in str(file)]
    assert [
        file for file in written if any(name in file.read_bytes() for name in (b"SECRET", b"other+1"))
    ] == []


@pytest.mark.parametrize("stamped", ["oncohort.toml", "current/release.json"])
def test_a_workspace_of_a_newer_format_is_refused_untouched(small_copy, stamped):
    file = small_copy.root / stamped
    file.chmod(0o644)
    if file.suffix == ".json":
        file.write_text(json.dumps({"format_version": 9}))
    else:
        edit(file, "format_version = 1", "format_version = 9")
    shutil.rmtree(small_copy.scratch)

    def state():
        return {path: path.stat().st_mtime_ns for path in small_copy.root.rglob("*")}

    before = state()
    for command in (["refresh"], ["add", "hgnc"], ["remove", "ours", "--purge"], ["status"]):
        assert "Upgrade oncohort" in one_error(oncohort(small_copy, *command))
    assert state() == before
