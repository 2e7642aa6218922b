"""Adding, downloading and removing references."""

import hashlib
import io
import zipfile
from dataclasses import replace

import pytest

from oncohort.analytics.errors import OncohortError
from oncohort.analytics.storage.workspace import Workspace
from oncohort.orchestration.registry import REFERENCES
from oncohort.orchestration.settings.file import create_settings, load_settings, save_study
from oncohort.orchestration.settings.presets import PRESETS
from oncohort.orchestration.settings.schema import Settings
from oncohort.orchestration.sources import landings
from oncohort.orchestration.sources.base import source_of
from oncohort.orchestration.sources.references import catalog
from tests.orchestration.landed import Landed
from tests.support.cli import in_process
from tests.support.references import FILES, write_references
from tests.support.server import Reply

HOTSPOTS = FILES["hotspots.txt"][1].encode()


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    monkeypatch.setenv("ONCOHORT_WORKSPACE", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    create_settings(workspace := Workspace(tmp_path))
    write_references(tmp_path)
    return workspace


@pytest.fixture
def mirrored(service, tmp_path):
    """Makes a reference that is downloaded from the test's server."""

    def make(name):
        sections = {"references": {name: {}}, "services": {"reference_mirror": service.url}}
        settings = Settings.model_validate({"format_version": 1, **sections})
        return source_of(Workspace(tmp_path), settings, f"reference:{name}")

    return make


def add(name, *files):
    in_process("add", "reference", name, *(word for file in files for word in ("--from", file)))


def landed_files(workspace, name):
    source = source_of(workspace, load_settings(workspace), f"reference:{name}")
    return Landed(source.land).column("reference_files", "version")


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_downloads_every_reference(tmp_path, preset):
    create_settings(workspace := Workspace(tmp_path), preset)
    references = load_settings(workspace).references
    assert all(references[name].is_downloaded and catalog.downloads_of(name) for name in REFERENCES)


def test_gene_sets_add_up_and_other_files_replace_each_other(workspace):
    for file in ["ours.gmt", "theirs.gmt", "ours.gmt"]:
        add("gene_sets", file)
        add("pathways", file)
    add("domains", "uniprot.tsv")
    add("domains", "pfam.tsv")
    assert landed_files(workspace, "gene_sets") == ["ours.gmt", "theirs.gmt"]
    assert landed_files(workspace, "pathways") == ["ours.gmt"]
    assert landed_files(workspace, "domains") == ["uniprot.tsv", "pfam.tsv"]
    add("gene_sets")
    add("pathways")
    references = load_settings(workspace).references
    assert references["gene_sets"].is_downloaded and len(references["gene_sets"].files) == 2
    assert references["pathways"].is_downloaded and not references["pathways"].files


def test_an_odd_member_of_a_set_is_named(workspace, capsys):
    (workspace.root / "old.gmt").write_text("SEPTINS\t\tSEPT7,1.0\t2-Sep,1.0\tSEPT9,1.0\n")
    add("gene_sets", "old.gmt")
    assert "match no gene: 2-SEP." in " ".join(capsys.readouterr().err.split())


def test_a_study_with_a_reference_s_name_is_removed_first(workspace):
    add("hotspots", "hotspots.txt")
    save_study(workspace, "hotspots", {"source": "cbioportal"})
    for left in (["reference:hotspots"], []):
        in_process("remove", "hotspots")
        assert list(load_settings(workspace).sources) == left


def test_one_collection_of_gene_sets_is_removed(workspace):
    add("gene_sets", ".")
    in_process("remove", "gene_sets:ours")
    assert landed_files(workspace, "gene_sets") == ["theirs.gmt"]
    in_process("remove", "gene_sets:theirs")
    assert not load_settings(workspace).references


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["hotspot"], "Did you mean 'hotspots'"),
        (["hotspots", "roles.tsv"], "has no column named Residue"),
        (["oncotree", "."], "has no file named oncotree*.json"),
        (["pathways", "ours.gmt", "pathways.tsv"], "both stand for pathways"),
    ],
)
def test_what_is_refused_is_not_added(workspace, capsys, arguments, cause):
    with pytest.raises(AssertionError, match="failed"):
        add(*arguments)
    assert cause in " ".join(capsys.readouterr().err.split())
    assert not load_settings(workspace).references


def test_a_file_that_is_damaged_later_keeps_its_last_landing(workspace):
    add("hotspots", "hotspots.txt")
    landings.land(source := source_of(workspace, load_settings(workspace), "reference:hotspots"))
    before = landings.landed_study(workspace, source.study_id)
    (workspace.root / "hotspots.txt").write_bytes(HOTSPOTS[:-4])
    with pytest.raises(OncohortError, match="line 3"):
        landings.land(source)
    assert before and landings.landed_study(workspace, source.study_id) == before


def test_a_pinned_file_is_checked_and_fetched_once(mirrored, service, monkeypatch):
    (published,) = catalog.downloads_of("hotspots")
    published = replace(published, sha256=hashlib.sha256(HOTSPOTS).hexdigest())
    monkeypatch.setattr(catalog, "PUBLISHED_FILES", [published])
    service.serve(f"/{published.name}", Reply(HOTSPOTS.replace(b"A5", b"A6")), Reply(HOTSPOTS))
    source = mirrored("hotspots")
    with pytest.raises(OncohortError, match="did not give Cancer Hotspots v3: its checksum differs"):
        source.download()
    source.download()
    source.download()
    assert len(service.requests) == 2 and not source.uses_network
    assert Landed(source.land).rows("reference_files", "origin", "version", "licence", "n_rows") == [
        ("downloaded", "Cancer Hotspots v3", "ODbL 1.0", "2")
    ]
    # Cut at the end of a line, which only the checksum shows.
    (source.raw / published.name).write_bytes(HOTSPOTS.rpartition(b"MLL3")[0])
    with pytest.raises(OncohortError, match="no whole download"):
        source.input_files()
    source.download()
    assert Landed(source.land).column("hotspots", "site") == ["A5", "10-14"]


def test_a_zipped_download_is_kept_only_if_it_can_be_read(mirrored, service):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("2023/Compendium_Cancer_Genes.tsv", FILES["roles.tsv"][1])
    service.serve("/IntOGen-Drivers-20230531.zip", Reply(b"<html>"), Reply(content.getvalue()))
    source = mirrored("gene_roles")
    with pytest.raises(OncohortError, match=f"{service.url}/IntOGen.* is cut off or damaged"):
        source.download()
    source.download()
    assert Landed(source.land).column("gene_roles", "gene") == ["KEAP1", "MUC16"]


@pytest.mark.parametrize("name", ["hotspots", "oncotree", "pathways"])
def test_the_real_files_have_the_pinned_checksums(shared, mirrored, service, name):
    (published,) = catalog.downloads_of(name)
    service.serve(f"/{published.name}", Reply((shared / "data" / "knowledge" / published.name).read_bytes()))
    (source := mirrored(name)).download()
    assert Landed(source.land).column("reference_files", "version") == [published.version]
