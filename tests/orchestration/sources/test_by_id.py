"""Studies and panels from a loopback stand-in for the datahub and the portal's API."""

import json

import pytest

from oncohort.analytics import OncohortError
from oncohort.orchestration.demo.files import write_folder, write_tarball
from oncohort.orchestration.sources.download import DownloadError
from tests.orchestration.landed import Landed, tsv
from tests.orchestration.sources.study import MAF, panel, source, study_files
from tests.support.server import Reply, Server

TARBALL, PANEL = "/hub/tiny.tar.gz", "/api/gene-panels/SMALL"
MATRIX = tsv("SAMPLE_ID | mutations", "S1 | SMALL", "S2 | NA", "S3 | WES")
FILES = study_files(mutations=MAF, gene_panel_matrix=MATRIX)
PANEL_REPLY = {"genePanelId": "SMALL", "genes": [{"entrezGeneId": 7157, "hugoGeneSymbol": "TP53"}]}


@pytest.fixture
def packed(tmp_path):
    return lambda files: write_tarball(tmp_path / "served.tar.gz", "tiny", files).read_bytes()


@pytest.fixture
def server(monkeypatch, packed):
    monkeypatch.delenv("ONCOHORT_OFFLINE", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Server() as running:
        running.serve(TARBALL, Reply.file(packed(FILES)))
        running.serve(PANEL, Reply.json(PANEL_REPLY))
        yield running


@pytest.fixture
def study(server, tmp_path):
    services = {"cbioportal_datahub": f"{server.url}/hub/", "cbioportal_api": f"{server.url}/api"}
    settings = {"services": services, "network": {"retries": 0}}
    return lambda study_id="tiny", **entry: source(tmp_path, study_id, settings, **entry)


def refreshed(study):
    study.download()
    return Landed(study.land)


def test_a_study_comes_with_its_panels_and_only_once(study, server):
    study().download()
    landed = refreshed(study())
    assert landed.rows("mutations", "sample_id", "gene") == [("S1", "TP53")]
    assert landed.rows("panel_genes", "panel_id", "gene") == [("SMALL", "TP53")]
    asked = [(request.path, request.status) for request in server.requests]
    assert asked == [(TARBALL, 200), (PANEL, 200), (TARBALL, 304)]


def test_a_study_that_changed_in_place_is_fetched_with_its_panels(study, server, packed):
    study().download()
    changed = packed(FILES | {"data_mutations.txt": MAF.replace("TP53", "KRAS")})
    server.serve(TARBALL, Reply(changed, headers={"Last-Modified": "Mon, 05 Jan 2026 10:00:00 GMT"}))
    landed = refreshed(study())
    assert landed.column("mutations", "gene") == ["KRAS"]
    assert landed.column("study", "version") == ["Mon, 05 Jan 2026 10:00:00 GMT"]
    assert server.statuses(PANEL) == [200, 200]


BAD_TARBALLS = {
    "is cut off": lambda packed: packed(FILES)[:-30],
    "is a web page": lambda packed: b"<!DOCTYPE html><title>Just a moment</title>",
    "is a Git LFS pointer": lambda packed: b"version https://git-lfs.github.com/spec/v1\n",
    "is missing": lambda packed: packed(study_files(clinical_sample=None)),
}


@pytest.mark.parametrize(("message", "body"), BAD_TARBALLS.items(), ids=BAD_TARBALLS)
def test_a_bad_tarball_never_replaces_a_good_one(study, server, packed, tmp_path, message, body):
    def kept():
        return {file: file.read_bytes() for file in (tmp_path / "raw").rglob("*") if file.is_file()}

    study().download()
    before = kept()
    server.serve(TARBALL, Reply.file(body(packed)))
    with pytest.raises(OncohortError, match=f"{server.url}{TARBALL}.* {message}"):
        study().download()
    assert kept() == before


@pytest.mark.parametrize(
    ("listing", "ending"),
    [
        (Reply.json(["brca_tcga", "tiny"]), "Not Found. Did you mean 'tiny'?"),
        (Reply.json(None), "Not Found."),
        (Reply(status=500), "Not Found."),
    ],
)
def test_an_unknown_id_gets_a_suggestion_if_the_list_can_be_had(study, server, listing, ending):
    server.serve("/hub/study_list.json", listing)
    with pytest.raises(OncohortError, match="cBioPortal has no study 'tinny'") as raised:
        study("tinny").download()
    assert str(raised.value).endswith(ending)


@pytest.mark.parametrize(
    ("listing", "message", "may_pass"),
    [
        (Reply.json(["tiny"]), "lists 'tiny', but did not send it", True),
        (Reply(status=403), "refused 'tiny' and its list", True),
        (Reply.json(["other"]), "has no study 'tiny'", False),
    ],
)
def test_the_list_tells_a_refused_study_from_an_unknown_one(study, server, listing, message, may_pass):
    before = refreshed(study())
    server.serve(TARBALL, Reply(status=403))
    server.serve("/hub/study_list.json", listing)
    for ask in (study().download, study().check_id):
        with pytest.raises(OncohortError, match=f"{message}.*403 Forbidden") as raised:
            ask()
        assert isinstance(raised.value, DownloadError) == may_pass
    assert Landed(study().land).tables == before.tables


@pytest.mark.parametrize(
    "reply",
    [
        Reply(status=404),
        Reply(status=429),
        Reply(b"<html>"),
        Reply.json({"genePanelId": "SMALL"}),
        Reply.json([]),
    ],
)
def test_a_panel_that_cannot_be_had_warns_and_is_asked_for_next_time(study, server, capsys, reply):
    server.serve(PANEL, reply, Reply.json(PANEL_REPLY))
    assert "panel_genes" not in refreshed(study()).tables
    assert "the gene panel SMALL could not be fetched" in capsys.readouterr().err
    assert refreshed(study()).column("panel_genes", "gene") == ["TP53"]


def test_a_damaged_panel_is_fetched_again(study):
    study().download()
    (file,) = (study().raw / "panels").iterdir()
    file.write_text("")
    assert refreshed(study()).column("panel_genes", "gene") == ["TP53"]


def test_a_supplied_panel_is_not_asked_for(study, server, tmp_path):
    write_folder(tmp_path / "panels", {"small.txt": panel("small", "KRAS")})
    assert refreshed(study(panels="panels")).column("panel_genes", "gene") == ["KRAS"]
    assert server.statuses(PANEL) == []


def test_a_local_study_can_ask_for_its_panels_alone(study, server, tmp_path):
    write_folder(tmp_path / "tiny", FILES)
    assert refreshed(study(path="tiny", download_panels=True)).column("panel_genes", "gene") == ["TP53"]
    assert [request.path for request in server.requests] == [PANEL]


def test_a_panels_name_stays_one_part_of_the_address_and_of_the_path(study, server, tmp_path):
    write_folder(
        tmp_path / "tiny", FILES | {"data_gene_panel_matrix.txt": MATRIX.replace("SMALL", "../a b?")}
    )
    server.serve("/api/gene-panels/..%2Fa%20b%3F", Reply.json(PANEL_REPLY))
    assert refreshed(study(path="tiny", download_panels=True)).column("panel_genes", "panel_id") == [
        "../A B?"
    ]


def test_offline_a_study_lands_from_its_last_download(study, server, monkeypatch):
    with pytest.raises(OncohortError, match="has never been downloaded"):
        study().input_files()
    online = refreshed(study())
    monkeypatch.setenv("ONCOHORT_OFFLINE", "1")
    server.requests.clear()
    assert Landed(study().land).tables == online.tables
    with pytest.raises(OncohortError, match="offline"):
        study().download()
    assert server.requests == []


def test_the_stand_in_answers_as_the_apis_specification_says(shared):
    specification = json.loads((shared / "data/cbioportal/api/swagger-v2.json").read_text(encoding="utf-8"))
    operation = specification["paths"]["/gene-panels/{genePanelId}"]["get"]
    assert operation["responses"]["200"]["schema"]["$ref"] == "#/definitions/GenePanel"
    for name, example in [("GenePanel", PANEL_REPLY), ("GenePanelToGene", PANEL_REPLY["genes"][0])]:
        definition = specification["definitions"][name]
        assert set(definition["required"]) <= set(example) <= set(definition["properties"])
