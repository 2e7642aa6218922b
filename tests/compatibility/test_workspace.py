"""A workspace that a release wrote opens whole, gives the same answers, and refreshes."""

import json
import re
import subprocess
import sys
import tarfile
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pandas as pd
import pytest

from oncohort import analytics
from oncohort.analytics.cohorts import Cohort, Gene, delete_cohort, save_cohort
from tests.compatibility import surface
from tests.compatibility.freeze import RELEASES
from tests.compatibility.links import ignored_parameters
from tests.support.cli import environment, succeed

#: These tell of the build, and not of the patients. A model whose method is corrected is trained anew.
MAY_CHANGE = re.compile(r"data_issues|model_.*|predictions|rules|rule_.*")
#: Kinds of rows that were added since the first release, such as duplicates by clinical values, are left out.
RELEASED_ROWS = {
    "field_sources": "field != 'os_end'",
    "somatic_metrics": "metric != 'npv' and method != 'starter'",
    "suspected_duplicates": "n_identical_calls >= 2",
}


@dataclass
class Unpacked:
    root: Path

    @classmethod
    def of(cls, release, folder):
        with tarfile.open(release / "workspace.tar.xz") as archive:
            archive.extractall(folder, filter="tar")
        return cls(folder)

    def answers(self):
        command = [sys.executable, "-m", "tests.compatibility.answers"]
        repository = Path(__file__).parents[2]
        result = subprocess.run(
            command, cwd=repository, env=environment(self), capture_output=True, text=True
        )
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)


def recorded(release, name):
    return json.loads((release / f"{name}.json").read_text(encoding="utf-8"))


def like(today, released):
    """Today's answer without the columns and tables added since, and with its numbers compared closely."""
    if isinstance(today, dict) and isinstance(released, dict):
        return {key: like(value, released[key]) for key, value in today.items() if key in released}
    if isinstance(today, list) and isinstance(released, list) and len(today) == len(released):
        return list(map(like, today, released))
    return pytest.approx(today, abs=1e-6) if isinstance(today, float) else today


@pytest.fixture(scope="module", params=sorted(RELEASES.iterdir()), ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture(scope="module")
def workspace(release, tmp_path_factory):
    return Unpacked.of(release, tmp_path_factory.mktemp("released"))


@pytest.fixture(scope="module")
def refreshed(release, tmp_path_factory):
    workspace = Unpacked.of(release, tmp_path_factory.mktemp("refreshed"))
    before = (workspace.root / "current").resolve()
    # Something must change, or the refresh could rightly publish nothing.
    save_cohort(Cohort([Gene("TP53")], name="New"), workspace.root)
    succeed(workspace, "refresh")
    delete_cohort("New", workspace.root)
    assert (workspace.root / "current").resolve() != before
    return workspace


def test_the_archive_names_no_machine(release, tmp_path):
    with tarfile.open(release / "workspace.tar.xz") as archive:
        for member in archive:
            assert (member.uid, member.gid, member.uname, member.gname) == (0, 0, "", "")
            assert not member.name.startswith("/") and not member.linkname.startswith("/")
    files = [file for file in Unpacked.of(release, tmp_path).root.rglob("*") if file.is_file()]
    texts = {file: file.read_bytes() for file in [*files, *release.glob("*.json")]}
    # Both formats compress their text.
    for file in tmp_path.rglob("*.parquet"):
        texts[file] += pd.read_parquet(file).to_csv().encode()
    for file in tmp_path.glob("releases/*/*.duckdb"):
        with duckdb.connect(file, read_only=True) as connection:
            for (table,) in connection.sql("show tables").fetchall():
                texts[file] += connection.table(table).df().to_csv().encode()
    path = re.compile(rb"/(tmp|home|root|work|Users|var|opt|usr)/")
    assert [file for file, text in texts.items() if path.search(text)] == []


def test_status_names_the_release_its_studies_and_its_models(workspace, release):
    status, answers = succeed(workspace, "status").stdout, recorded(release, "answers")
    names = [row["study_id"] for row in answers["patients"]] + [
        row["model"] for row in answers["model versions"]
    ]
    assert [
        name for name in [(workspace.root / "current").resolve().name, *names] if name not in status
    ] == []


def test_it_gives_the_answers_that_it_gave(workspace, release):
    released = recorded(release, "answers")
    assert like(workspace.answers(), released) == released


def test_a_model_loads_in_python(workspace, release):
    (expected,) = recorded(release, "answers")["predictions"]["naive --version 2 tmb=3 STK11=mutated"]
    model = analytics.load_model("naive", 2, workspace=workspace.root)
    rows = model.predict(pd.DataFrame({"tmb_per_mb": [3], "STK11": ["mutated"]}))
    assert list(rows["probability"]) == pytest.approx([expected["probability"]], abs=1e-6)


def test_its_links_open_the_same_views(workspace, release, monkeypatch):
    monkeypatch.setenv("ONCOHORT_WORKSPACE", str(workspace.root))
    links = recorded(release, "surface")["links"]
    assert {link: names for link in links if (names := ignored_parameters(link))} == {}


def test_after_a_refresh_the_pins_versions_and_cohorts_are_as_they_were(refreshed, release):
    released, today = recorded(release, "answers"), refreshed.answers()
    for name in released.keys() - {"model versions", "row counts"}:
        assert like(today[name], released[name]) == released[name], name
    versions = {(row["model"], row["version"]): row for row in today["model versions"]}
    for row in released["model versions"]:
        kept = versions[row["model"], row["version"]]
        assert (kept["is_pinned"], kept["trained_at"]) == (row["is_pinned"], row["trained_at"])


def test_after_a_refresh_every_table_and_column_is_there(refreshed, release):
    assert surface.breaks(recorded(release, "surface")["tables"], surface.tables(refreshed.root)) == {}


def test_after_a_refresh_the_marts_hold_the_same_rows(refreshed, workspace, release):
    with analytics.connect(workspace.root) as old, analytics.connect(refreshed.root) as new:
        for table, columns in recorded(release, "surface")["tables"].items():
            if not MAY_CHANGE.fullmatch(table):
                names = ", ".join(f'"{column.split()[0]}"' for column in columns)
                query = f"select {names} from {table} where {RELEASED_ROWS.get(table, 'true')} order by all"
                pd.testing.assert_frame_equal(new.sql(query).df(), old.sql(query).df(), obj=table)
