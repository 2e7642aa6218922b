import shutil

from oncohort.analytics import connect
from oncohort.analytics.storage.releases import current_release, kept_releases
from oncohort.orchestration.contracts.tables import mart_docs
from oncohort.orchestration.curation.in_memory import Curation
from oncohort.orchestration.curation.inputs import settings_rows
from oncohort.orchestration.curation.somatic_scores import write_scores
from oncohort.orchestration.models.somatic.trainer import SCORES
from oncohort.orchestration.models.versions import read_current_tables
from oncohort.orchestration.settings.file import load_settings
from oncohort.orchestration.sources.landings import landed_studies
from tests.support.cli import oncohort, one_error, rows, succeed
from tests.support.server import Reply, Server

EXOME, CLINIC, PANEL = "simulated_lung_exome", "simulated_lung_clinic", "simulated_lung_panel"


def edit(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new))


def assert_equals_a_build_from_scratch(workspace):
    settings = load_settings(workspace)
    landed = landed_studies(workspace, settings)
    scratch = Curation(landed, settings_rows(settings, landed))
    write_scores(scratch.connection, read_current_tables(workspace, "somatic")[SCORES])
    with connect(workspace.root) as published:
        for mart in mart_docs():
            columns = ", ".join(column["name"] for column in mart["columns"])
            query = f"select count(*), sum(hash({columns})) from "
            expected = scratch.connection.sql(query + scratch.ref(mart["name"])).fetchall()
            assert published.sql(query + mart["name"]).fetchall() == expected, mart["name"]


def test_with_nothing_changed_neither_dagster_nor_dbt_starts(demo_copy):
    before = current_release(demo_copy)
    shutil.rmtree(demo_copy.scratch)
    (demo_copy.root / "simulated" / CLINIC / "data_mutations.txt").touch()
    assert "Nothing has changed" in succeed(demo_copy, "refresh").stderr
    assert current_release(demo_copy) == before
    assert not list(demo_copy.scratch.glob("*/"))


def test_a_typo_in_the_settings_changes_nothing(demo_copy):
    before = current_release(demo_copy)
    edit(demo_copy.settings_file, "keep_releases", "keep_relases")
    assert "Did you mean 'keep_releases'" in one_error(oncohort(demo_copy, "refresh"))
    assert current_release(demo_copy) == before


def test_a_broken_study_is_stale_until_it_is_mended(demo_copy):
    before = current_release(demo_copy)
    file = demo_copy.root / "simulated" / f"{EXOME}.tar.gz"
    whole = file.read_bytes()
    file.write_bytes(whole[: len(whole) // 2])
    assert "cut off" in one_error(oncohort(demo_copy, "refresh"))
    assert current_release(demo_copy) == before
    assert " stale " in succeed(demo_copy, "status").stdout
    file.write_bytes(whole)
    succeed(demo_copy, "refresh")
    assert " stale " not in succeed(demo_copy, "status").stdout


def test_changed_downloaded_removed_and_broken_studies_in_one_refresh(demo_copy):
    before, data = current_release(demo_copy), demo_copy.root / "simulated"
    edit(data / CLINIC / "data_mutations.txt", "\nTP53\t", "\nMLL3\t")
    (data / PANEL / "data_clinical_sample.txt").unlink()
    succeed(demo_copy, "remove", "simulated_melanoma")
    edit(demo_copy.settings_file, f'path = "simulated/{EXOME}.tar.gz"', "")
    with Server() as server, connect(demo_copy.root) as reader:
        server.serve(f"/{EXOME}.tar.gz", Reply.file((data / f"{EXOME}.tar.gz").read_bytes()))
        addresses = f'cbioportal_datahub = "{server.url}"\ncbioportal_api = "{server.url}"'
        edit(demo_copy.settings_file, "[services]", f"[services]\n{addresses}")
        result = oncohort(demo_copy, "refresh", offline=False)
        after = current_release(demo_copy)
        oncohort(demo_copy, "refresh", offline=False)
        assert server.statuses(f"/{EXOME}.tar.gz") == [200, 304]
        assert reader.sql("select count(*) from studies").fetchall() == [(len(before.studies),)]

    assert "last good data is kept" in one_error(result)
    assert current_release(demo_copy) == after != before
    assert set(after.studies) == set(before.studies) - {"simulated_melanoma"}
    assert after.studies[PANEL] == before.studies[PANEL]
    assert after.models["tan_evidence"]["versions"] == [1, 2]
    assert_equals_a_build_from_scratch(demo_copy)
    query = f"select n_mutated > 0 as has from gene_frequencies where study_id = '{CLINIC}' and gene = 'TP53'"
    assert rows(demo_copy, "sql", query) == [{"has": False}]
    assert rows(demo_copy, "sql", query, "--release", before.release_id) == [{"has": True}]


def test_purge_leaves_no_trace(demo_copy):
    succeed(demo_copy, "remove", EXOME, "--purge")
    assert [EXOME in release.studies for release in kept_releases(demo_copy)] == [False]
    assert current_release(demo_copy).models["tan_evidence"]["versions"] == [2]
    written = [file for file in demo_copy.root.rglob("*") if file.is_file() and "simulated" not in file.parts]
    assert [file for file in written if EXOME in str(file) or EXOME.encode() in file.read_bytes()] == []
